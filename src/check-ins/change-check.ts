// Rules can be sound by themselves and still not fit a program, because of what it has stored or whom it shares a wallet with.

import { invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { usedAsAsset, usedAsCost } from '../rules/program/asset-uses.js';
import { idHistoryAfter, type RulesHistory } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import type { ProgramRules } from '../rules/program/written.js';
import { NO_HISTORY } from '../rules/streaks/schedule.js';
import { hasPostings } from '../sql/books.js';
import { hasCarried } from '../sql/carried.js';
import type { Queries } from '../sql/database.js';
import { hasEntries } from '../sql/ledger.js';
import { hasMarks } from '../sql/members.js';
import { readFixedWallet } from '../sql/names.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';
import { sharersOf } from './unsaved-rules.js';

async function checkWallet(queries: Queries, catalog: Catalog, id: string, { wallet }: ProgramRules): Promise<void> {
  const present = catalog.sources.get(id);
  if (wallet === (present && catalog.written.get(present.id)?.rules.wallet)) return;

  if (wallet !== undefined) {
    const owner = catalog.sources.get(wallet);
    if (wallet === id) throw invalidField('rules.wallet', 'names this program itself. Leave it out.');
    if (owner?.kind !== 'program')
      throw invalidField('rules.wallet', `names ${quote(wallet)}, which is no program. Save that one first.`);
    const ownersWallet = catalog.sourcesById.get(owner.wallet)?.name;
    if (ownersWallet !== wallet)
      throw invalidField('rules.wallet', `names ${wallet}, which uses the wallet of ${ownersWallet}. Name that one.`, {
        code: 'not_wallet_owner',
        program: wallet,
        owner: String(ownersWallet),
      });
    if (programsOfWallet(catalog, owner.id).length > limits.programsPerWallet)
      throw invalidField(
        'rules.wallet',
        `names ${wallet}, which ${limits.programsPerWallet} programs use already. Use one of those again.`,
      );
  }
  if (!present) return;
  const sharer = programsOfWallet(catalog, present.id).find((other) => other !== present);
  if (sharer)
    throw invalidField(
      'rules.wallet',
      `cannot be set, because ${sharer.name} uses this program's wallet. Leave it out.`,
      { code: 'wallet_in_use', program: sharer.name },
    );
  // Before format 4, a program's first entry did not note its wallet. Such entries may since have been dropped by age or
  // erased, and then only their sums show that there were any.
  const traces = await Promise.all([hasEntries, hasCarried, hasPostings].map((has) => has(queries, present.id)));
  if (traces.includes(true) || (await readFixedWallet(queries, present.id)) !== null)
    throw invalidField(
      'rules.wallet',
      'cannot be set, changed or removed once the program has a ledger entry. Keep it as it is, or make a new program.',
      { code: 'fixed_by_ledger' },
    );
}

/** Among the programs of one wallet, no name may be a pool in one and an asset in another. */
function checkPools(rules: ProgramRules, theirs: ProgramRules, program: string): void {
  const given = usedAsAsset(rules, theirs.pools);
  if (given)
    throw invalidField(
      ['rules', ...given.path],
      `names ${quote(given.name)} as an asset, but it is a pool of ${program}, which shares this wallet. Name another asset, or give this program a pool of that name.`,
      { code: 'pool_in_wallet', name: given.name, program },
    );
  const taken = usedAsAsset(theirs, rules.pools);
  if (taken)
    throw invalidField(
      ['rules', 'pools', taken.name],
      `is an asset in the rules of ${program}, which shares this wallet. Give the pool another name, or change those rules first.`,
      { code: 'asset_in_wallet', name: taken.name, program },
    );
}

/** Nor may the asset of one program's levels be a cost in another. */
function checkLevels(rules: ProgramRules, theirs: ProgramRules, program: string): void {
  const charged = theirs.levels && usedAsCost(rules, theirs.levels.asset);
  if (charged)
    throw invalidField(
      ['rules', ...charged.path],
      `is the asset of levels in ${program}, which shares this wallet, so it cannot be a cost. Name another asset.`,
      { code: 'level_asset_as_cost', name: charged.name },
    );
  const taken = rules.levels && usedAsCost(theirs, rules.levels.asset);
  if (taken)
    throw invalidField(
      'rules.levels.asset',
      `is a cost in the rules of ${program}, which shares this wallet. Name another asset, or change those rules first.`,
      { code: 'cost_in_wallet', name: taken.name, program },
    );
}

/** A user's row keeps a count for each task that they ever did and each item that they ever bought, so the ids bound its size. */
function checkIdsEver(history: RulesHistory, rules: ProgramRules): void {
  const after = idHistoryAfter(history, rules);
  for (const [list, max] of [
    ['tasks', limits.taskIdsEver],
    ['items', limits.itemIdsEver],
  ] as const)
    if (after[list].length > max)
      throw invalidField(
        ['rules', list],
        `would bring this program to more than ${max} ids of ${list}, with those of its earlier versions. Use those again, or make a new program that shares the wallet.`,
        { code: 'too_many_ids', max },
      );
}

async function checkWeekStart(
  queries: Queries,
  present: Source,
  { weekStart = 'monday' }: ProgramRules,
): Promise<void> {
  const was = present.rules.schedule.weekStart;
  if (weekStart !== was && (await hasMarks(queries, present.id)))
    throw invalidField(
      'rules.weekStart',
      `cannot change once the program has a marked day. Keep it as ${was}, or make a new program.`,
      { code: 'fixed_by_marks' },
    );
}

/** Throws unless the program may have these rules. To save them, first lock the catalog and the program's name. */
export async function checkChange(queries: Queries, catalog: Catalog, id: string, rules: ProgramRules): Promise<void> {
  await checkWallet(queries, catalog, id, rules);
  for (const [program, theirs] of sharersOf(catalog, rules, id)) {
    checkPools(rules, theirs, program);
    checkLevels(rules, theirs, program);
  }
  const present = catalog.sources.get(id);
  if (!present) return;
  checkIdsEver(catalog.written.get(present.id)?.history ?? NO_HISTORY, rules);
  await checkWeekStart(queries, present, rules);
}
