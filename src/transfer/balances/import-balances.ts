// Opens the balances in a file.
import { nameField } from '../../input/fields.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { Source } from '../../rules/program/source.js';
import { readErasures } from '../../sql/erasures.js';
import type { Store } from '../../store/store.js';
import { poolsOfWallet } from '../../store/wallet-pools.js';
import type { BalancesSummary, FileInput } from '../api.js';
import { BadRows } from '../bad-rows.js';
import { columnsNamed, givenColumn, nameOf, onlyColumn, userColumn } from '../files/columns/choose.js';
import { findHeader } from '../files/columns/header.js';
import { simplified, TOTAL_NAME } from '../files/columns/names.js';
import { usersIn } from '../files/columns/user-cells.js';
import { withTable } from '../files/formats/open-table.js';
import { chosenRows, type Table } from '../files/table.js';
import { valueIn } from '../no-value.js';
import type { BalanceImport } from '../options.js';
import type { Understood } from '../run-import.js';
import { Where } from '../where.js';
import { HeldBalances } from './held-balances.js';
import { type Balance, type OpenBalance, type OpenedPage, openPage } from './open-balances.js';

const PAGE_BALANCES = 500;
const AMOUNT_NAME = /^(amount|balance|points?|积分|積分|余额|餘額|数量)$/;

async function readBalances(
  table: Table,
  options: BalanceImport,
  pools: ReadonlyMap<string, Source>,
  held: HeldBalances,
  bad: BadRows,
): Promise<Understood> {
  const { amountColumn, asset: givenAsset } = options;
  const sample = findHeader(table, options.userColumn, amountColumn, AMOUNT_NAME);
  const userAt = userColumn(sample, options.userColumn);
  const ofAsset = columnsNamed(sample, (name) => name === simplified(givenAsset ?? 'points'));
  // A column of points is not the amount of another asset.
  const general = columnsNamed(sample, (name) => AMOUNT_NAME.test(name) && (!givenAsset || !name.startsWith('point')));
  const amountAt = amountColumn
    ? givenColumn(sample, amountColumn, '--amount-column')
    : onlyColumn(sample, givenAsset && ofAsset.length > 0 ? ofAsset : general, 'the amount', '--amount-column');
  if (userAt === amountAt) throw invalid('--user-column and --amount-column are the same column. Choose two.');
  const [assetAt] = columnsNamed(sample, (name) => name === 'asset');
  if (assetAt !== undefined && givenAsset) throw invalid('The file has a column of assets. Leave --asset out.');

  const where = new Where(options.where, (name) => givenColumn(sample, name, '--where'));
  const users = usersIn(sample, userAt);
  const { totals } = held;

  /** Holds a row's balance, or says why the row is bad. */
  function take(cells: string[]): string | null {
    const [user, text] = [users.idIn(cells), cells[amountAt]?.trim() ?? ''];
    const asset = assetAt === undefined ? (givenAsset ?? 'points') : valueIn(cells[assetAt]);
    const amount = Number.parseInt(text, 10);
    const problem = users.problemOf(user, cells);
    if (problem) return problem;
    // 1.000 and 1,000 are a thousand in some countries and one in others.
    if (!/^\d+([.,]00?)?$/.test(text) || amount > limits.amount)
      return `${quote(text)} is not a whole number from 0 to ${limits.amount}, written without separators or an exponent.`;
    if (!totals.has(asset) && (asset === '__proto__' || !nameField.safeParse(asset).success))
      return `${quote(asset)} is not the name of an asset.`;
    if (pools.has(asset)) return `${quote(asset)} is a pool of ${pools.get(asset)?.name}, which cannot be a balance.`;
    if (!totals.has(asset) && totals.size === limits.assetsPerUser)
      return `a file has at most ${limits.assetsPerUser} assets.`;
    // A user may really be called Total, so such a row is refused only if it has the sum of the rows above. That sum is
    // unknown once a row was bad or left out, and then the row is refused in any case.
    if (TOTAL_NAME.test(user) && held.count > 0 && (bad.count > 0 || options.where || amount === totals.get(asset)))
      return `${quote(user)} is the sum of the rows above, not a user.`;
    return held.add({ user, asset, amount }) ? null : `user ${quote(user)} has a balance of ${asset} further up.`;
  }

  for await (const rows of chosenRows(table, sample.headerLine, where)) {
    for (const row of rows) {
      const problem = row.problem ?? take(row.cells);
      if (problem) bad.add(`${table.unit} ${row.line}`, problem);
    }
    options.onProgress?.(held.count + bad.count, null);
  }
  return { ...table.understood, ...users.understood, amountColumn: nameOf(sample, amountAt), ...where.finish() };
}

/** In place of `openPage`, for a dry run. It only counts the balances of erased users. */
async function countErased({ db, catalogs }: Store, page: Balance[]): Promise<OpenedPage> {
  const users = page.filter(({ amount }) => amount > 0).map(({ user }) => user);
  const erasures = await readErasures(db, catalogs.current.settings, users);
  return { added: 0, erased: users.filter((user) => erasures.has(user)).length, refused: [] };
}

export async function importBalances(
  store: Store,
  program: string,
  open: OpenBalance,
  input: FileInput,
  options: BalanceImport,
): Promise<BalancesSummary> {
  const { name: source, wallet } = await store.catalogs.source(program, 'program');
  const pools = poolsOfWallet(await store.catalogs.latest(), wallet);
  const [held, bad] = [new HeldBalances(), new BadRows()];
  try {
    const understood = await withTable(input, options, (table) => readBalances(table, options, pools, held, bad));
    if (!options.skipBadRows) bad.refuseAny();
    let [added, erased, done] = [0, 0, 0];
    for (const page of held.pages(PAGE_BALANCES)) {
      const opened = await (options.dryRun ? countErased(store, page) : openPage(open, page));
      added += opened.added;
      erased += opened.erased;
      for (const { index, reason } of opened.refused) {
        const { user, asset } = page[index] as Balance;
        bad.add(`user ${quote(user)}`, `${asset} was refused: ${reason}.`);
      }
      done += page.length;
      if (!options.dryRun) options.onProgress?.(done, held.count);
    }
    return {
      source,
      understood,
      rows: held.count,
      totals: Object.fromEntries(held.totals),
      added: options.dryRun ? null : added,
      ...(erased > 0 && { erased }),
      skipped: bad.count,
      badRows: bad.listed,
    };
  } finally {
    held.close();
  }
}
