// Rules can be sound by themselves and still not fit a program, because of what it has stored or whom it shares a wallet with.

import { invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { assetsIn } from '../rules/program/conflicts.js';
import type { Source } from '../rules/program/source.js';
import type { ProgramRules } from '../rules/program/written.js';
import { hasPostings } from '../sql/books.js';
import { hasCarried } from '../sql/carried.js';
import type { Queries } from '../sql/database.js';
import { hasEntries } from '../sql/ledger.js';
import { hasMarks } from '../sql/members.js';
import { readFixedWallet } from '../sql/names.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';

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
function checkPools(catalog: Catalog, id: string, rules: ProgramRules): void {
  const owner = catalog.sources.get(rules.wallet ?? id);
  const assets = assetsIn(rules);
  for (const other of owner ? programsOfWallet(catalog, owner.id) : []) {
    if (other.name === id) continue;
    const given = [...other.rules.pools.keys()].find((name) => assets.has(name));
    if (given)
      throw invalidField(
        'rules',
        `name ${quote(given)} as an asset, but it is a pool of ${other.name}, which shares this wallet. Name another asset, or give this program a pool of that name.`,
      );
    const theirAssets = assetsIn(catalog.written.get(other.id)?.rules ?? {});
    const taken = Object.keys(rules.pools ?? {}).find((name) => theirAssets.has(name));
    if (taken)
      throw invalidField(
        ['rules', 'pools', taken],
        `is an asset in the rules of ${other.name}, which shares this wallet. Give the pool another name, or change those rules first.`,
      );
  }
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
  checkPools(catalog, id, rules);
  const present = catalog.sources.get(id);
  if (present) await checkWeekStart(queries, present, rules);
}
