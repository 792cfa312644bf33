// Opens the balances in a file, and tells where it differs from what was opened before.
import { type Opening, readOpenings } from '../../members/openings.js';
import { sum } from '../../plumbing/collections.js';
import { quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { bookedDayAt } from '../../rules/program/source.js';
import { readErasures } from '../../sql/erasures.js';
import type { Store } from '../../store/store.js';
import { poolsOfWallet } from '../../store/wallet-pools.js';
import type { BalanceDifference, BalancesSummary, FileInput } from '../api.js';
import { withTable } from '../files/formats/open-table.js';
import { runPlans } from '../files/plan.js';
import type { BalanceImport } from '../options.js';
import { type HeldBalance, HeldBalances } from './held-balances.js';
import { type Balance, type OpenBalance, type OpenedPage, openPage } from './open-balances.js';
import { balancePlan } from './read-balances.js';

const PAGE_PARTS = 500;

/** In place of `openPage`, for a dry run. It only counts the balances of erased users. */
async function countErased({ db, catalogs }: Store, page: Balance[]): Promise<OpenedPage> {
  const users = page.filter(({ parts }) => parts.length > 0).map(({ user }) => user);
  const erasures = await readErasures(db, catalogs.current.settings, users);
  return { added: 0, erased: users.filter((user) => erasures.has(user)).length, refused: [], unchanged: page };
}

/** The file is taken as of the day of the opening, so that nothing which has expired since is a difference. */
function differenceOf({ user, asset, allParts }: HeldBalance, opening: Opening): BalanceDifference | null {
  const parts = allParts.filter(([, lastDay]) => lastDay === null || lastDay >= opening.day);
  const [opened = 0, inFile = 0] = [opening.parts, parts].map((some) => sum(some.map(([amount]) => amount)));
  const until = (day: number): number => sum(opening.parts.map(([amount, lastDay]) => (lastDay === day ? amount : 0)));
  const isSame = opened === inFile && parts.every(([amount, day]) => day === null || amount <= until(day));
  return isSame ? null : { user, asset, opened, inFile, difference: inFile - opened };
}

export async function importBalances(
  store: Store,
  program: string,
  open: OpenBalance,
  input: FileInput,
  options: BalanceImport,
): Promise<BalancesSummary> {
  const source = await store.catalogs.source(program, 'program');
  const pools = poolsOfWallet(await store.catalogs.latest(), source.wallet);
  const held = new HeldBalances({ rules: source.rules, pools, today: bookedDayAt(source, store.nowMs()) });
  const { leftOut, preview } = held;
  try {
    const understood = await withTable(input, options, (table) =>
      runPlans(table, options, (chosen) => balancePlan(held, table, options, chosen)),
    );
    if (!options.skipBadRows) leftOut.refuseBad();
    const totals = held.totals();
    const differences: BalanceDifference[] = [];
    const rows = sum(totals.map(({ rows }) => rows));
    let [added, done, differing, notCompared] = [0, 0, 0, 0];
    /** Compares the balances that have been opened, and gives the others. */
    async function compare(balances: HeldBalance[]): Promise<HeldBalance[]> {
      const openings = await readOpenings(store.db, source.id, balances);
      for (const [index, opening] of openings.entries()) {
        if (opening?.parts.length === 0) notCompared++;
        const difference = opening?.parts[0] && differenceOf(balances[index] as HeldBalance, opening);
        if (difference && differing++ < limits.importDifferences) differences.push(difference);
      }
      return balances.filter((_, index) => !openings[index]);
    }
    // A page is taken to be like the one before, so a first run reads nothing and a second writes nothing.
    let wereNew = false;
    for (const page of held.pages(PAGE_PARTS)) {
      const unopened: HeldBalance[] = wereNew ? page : await compare(page);
      const opened = await (options.dryRun ? countErased(store, unopened) : openPage(open, unopened));
      if (wereNew) await compare(opened.unchanged as HeldBalance[]);
      wereNew = 2 * opened.added > page.length;
      added += opened.added;
      leftOut.add('erased', opened.erased);
      for (const { index, reason } of opened.refused) {
        const { user, asset } = unopened[index] as Balance;
        leftOut.addBad(`user ${quote(user)}`, `${asset} was refused: ${reason}.`);
      }
      done += sum(page.map(({ rows }) => rows));
      if (!options.dryRun) options.onProgress?.(done, rows);
    }
    return {
      source: source.name,
      understood,
      rows,
      totals: Object.fromEntries(totals.map(({ asset, amount }) => [asset, amount])),
      added: options.dryRun ? null : added,
      ...leftOut.summary,
      ...(differing > 0 && { differing, differences }),
      ...(notCompared > 0 && { notCompared }),
      ...(options.dryRun && { preview }),
    };
  } finally {
    held.close();
  }
}
