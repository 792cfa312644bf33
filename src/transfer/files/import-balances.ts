import type { CheckIns } from '../../check-ins/calls.js';
import { nameField, parse, strict } from '../../input/fields.js';
import { batchesOf, getOrAdd, sum } from '../../plumbing/collections.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { Store } from '../../store/store.js';
import type { BalancesSummary, FileInput, ImportBalancesOptions } from '../api.js';
import { BadRows } from '../bad-rows.js';
import { textField, transferFields } from '../run-import.js';
import { columnsNamed, findLayout, givenColumn, nameOf, onlyColumn, simplified, userColumn } from './columns.js';
import { idProblem } from './id-cells.js';
import { fileFields, isBlank, type Table, withTable } from './table.js';

const { event: _, ...programFields } = transferFields;
const balanceOptions = strict({
  ...programFields,
  ...fileFields,
  amountColumn: textField.optional(),
  asset: nameField.optional(),
});

/** A file is held whole, to find the users who are in it twice. */
const MOST_ROWS = 5_000_000;
const SHARE_USERS = 500;
const AMOUNT_NAME = /^(amount|balance|points?|积分|積分|余额|餘額|数量)$/;
const TOTAL_NAME = /^((grand |sub)?totals?|sum|合计|合計|总计|總計|小计|小計)[:：]?$/i;

/** By asset, then by user. */
type Balances = Map<string, Map<string, number>>;

async function readBalances(
  table: Table,
  options: ImportBalancesOptions,
  bad: BadRows,
): Promise<Pick<BalancesSummary, 'understood' | 'rows'> & { balances: Balances }> {
  const { amountColumn, asset: givenAsset } = options;
  const layout = findLayout(table, options.userColumn, amountColumn, AMOUNT_NAME);
  const userAt = userColumn(layout, options.userColumn);
  const ofAsset = columnsNamed(layout, (name) => name === simplified(givenAsset ?? 'points'));
  // A column of points is not the amount of another asset.
  const general = columnsNamed(layout, (name) => AMOUNT_NAME.test(name) && (!givenAsset || !name.startsWith('point')));
  const amountAt = amountColumn
    ? givenColumn(layout, amountColumn, '--amount-column')
    : onlyColumn(layout, givenAsset && ofAsset.length > 0 ? ofAsset : general, 'the amount', '--amount-column');
  if (userAt === amountAt) throw invalid('--user-column and --amount-column are the same column. Choose two.');
  const [assetAt] = columnsNamed(layout, (name) => name === 'asset');
  if (assetAt !== undefined && givenAsset) throw invalid('The file has a column of assets. Leave --asset out.');

  const balances: Balances = new Map();
  let count = 0;
  function take(cells: string[]): string | null {
    const [user, text] = [cells[userAt]?.trim() ?? '', cells[amountAt]?.trim() ?? ''];
    const asset = assetAt === undefined ? (givenAsset ?? 'points') : (cells[assetAt]?.trim() ?? '');
    const problem = idProblem(user);
    if (problem) return problem;
    // 1.000 and 1,000 are a thousand in some countries and one in others.
    if (!/^\d+([.,]00?)?$/.test(text) || Number.parseInt(text, 10) > limits.amount)
      return `${quote(text)} is not a whole number from 0 to ${limits.amount}, written without separators or an exponent.`;
    if (!balances.has(asset) && (asset === '__proto__' || !nameField.safeParse(asset).success))
      return `${quote(asset)} is not the name of an asset.`;
    if (!balances.has(asset) && balances.size === limits.assetsPerUser)
      return `a file has at most ${limits.assetsPerUser} assets.`;
    const users = getOrAdd(balances, asset, () => new Map());
    if (users.has(user)) return `user ${quote(user)} has a balance of ${asset} further up.`;
    // A user may be called Total. Once a row is bad, the sum can no longer tell the two apart.
    if (TOTAL_NAME.test(user) && count > 0 && (bad.count > 0 || Number.parseInt(text, 10) === sum(users.values())))
      return `${quote(user)} is the sum of the rows above, not a user.`;
    if (++count > MOST_ROWS)
      throw invalid(`Nothing was imported, because the file has over ${MOST_ROWS} rows. Split it.`);
    users.set(user, Number.parseInt(text, 10));
    return null;
  }

  for await (const rows of table.rowsAfter(layout.line)) {
    for (const row of rows) {
      const problem = row.problem ?? take(row.cells);
      if (problem && !isBlank(row)) bad.add(`line ${row.line}`, problem);
    }
    options.onProgress?.(count + bad.count, null);
  }
  const understood = {
    format: table.format,
    userColumn: nameOf(layout, userAt),
    amountColumn: nameOf(layout, amountAt),
  };
  return { understood, rows: count, balances };
}

export async function importBalances(
  store: Store,
  programOf: (id: string) => CheckIns,
  input: FileInput,
  given: unknown,
): Promise<BalancesSummary> {
  const options = parse(balanceOptions, given, 'options');
  const source = (await store.catalogs.source(options.program ?? 'daily', 'program')).name;
  const bad = new BadRows();
  const { understood, rows, balances } = await withTable(input, options, (table) => readBalances(table, options, bad));
  if (!options.skipBadRows) bad.refuseAny();

  const program = programOf(source);
  let [added, done] = [0, 0];
  async function open(user: string, asset: string, amount: number): Promise<void> {
    const result = amount > 0 ? await program.openBalances(user, { [asset]: amount }) : null;
    if (result?.outcome === 'recorded') added++;
    if (result?.outcome === 'refused') bad.add(`user ${quote(user)}`, `${asset} was refused: ${result.reason}.`);
    options.onProgress?.(++done, rows);
  }
  for (const [asset, users] of options.dryRun ? [] : balances) {
    for await (const share of batchesOf(users, SHARE_USERS))
      await Promise.all(share.map(([user, amount]) => open(user, asset, amount)));
  }
  const totals = Object.fromEntries([...balances].map(([asset, users]) => [asset, sum(users.values())]));
  return {
    source,
    understood,
    rows,
    totals,
    added: options.dryRun ? null : added,
    skipped: bad.count,
    badRows: bad.listed,
  };
}
