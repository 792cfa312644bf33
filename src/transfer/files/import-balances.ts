import { nameField, parse, strict } from '../../input/fields.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { OnProgress } from '../../plumbing/progress.js';
import type { Source } from '../../rules/program/source.js';
import type { WriteResult } from '../../rules/results.js';
import { readErasures } from '../../sql/erasures.js';
import type { Store } from '../../store/store.js';
import { poolsOfWallet } from '../../store/wallet-pools.js';
import type { BalancesSummary, FileInput, ImportBalancesOptions } from '../api.js';
import { BadRows } from '../bad-rows.js';
import { valueIn } from '../no-value.js';
import { textField, transferFields } from '../run-import.js';
import { Where } from '../where.js';
import { columnsNamed, givenColumn, nameOf, onlyColumn, userColumn, valuesIn } from './columns/choose.js';
import { findLayout } from './columns/header.js';
import { simplified, TOTAL_NAME } from './columns/names.js';
import { fileFields, withTable } from './formats/open-table.js';
import { type Balance, HeldBalances } from './held-balances.js';
import { idProblem, idReader } from './id-cells.js';
import { isBlank, type Table } from './table.js';

export interface BalanceOpener {
  openBalances(user: string, amounts: Record<string, number>, options?: { lastDay?: string }): Promise<WriteResult>;
}

const { event: _, ...programFields } = transferFields;
const balanceOptions = strict({
  ...programFields,
  ...fileFields,
  amountColumn: textField.optional(),
  asset: nameField.optional(),
});

const SHARE_USERS = 500;
const AMOUNT_NAME = /^(amount|balance|points?|积分|積分|余额|餘額|数量)$/;

async function readBalances(
  table: Table,
  options: ImportBalancesOptions,
  pools: ReadonlyMap<string, Source>,
  held: HeldBalances,
  bad: BadRows,
): Promise<BalancesSummary['understood']> {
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

  const where = new Where(options.where, (name) => givenColumn(layout, name, '--where'));
  const readId = idReader(valuesIn(layout, userAt));
  const { totals } = held;

  function take(cells: string[]): string | null {
    const [user, text] = [readId(cells[userAt]), cells[amountAt]?.trim() ?? ''];
    const asset = assetAt === undefined ? (givenAsset ?? 'points') : valueIn(cells[assetAt]);
    const amount = Number.parseInt(text, 10);
    const problem = idProblem(user, false, cells[userAt]);
    if (problem) return problem;
    // 1.000 and 1,000 are a thousand in some countries and one in others.
    if (!/^\d+([.,]00?)?$/.test(text) || amount > limits.amount)
      return `${quote(text)} is not a whole number from 0 to ${limits.amount}, written without separators or an exponent.`;
    if (!totals.has(asset) && (asset === '__proto__' || !nameField.safeParse(asset).success))
      return `${quote(asset)} is not the name of an asset.`;
    if (pools.has(asset)) return `${quote(asset)} is a pool of ${pools.get(asset)?.name}, which cannot be a balance.`;
    if (!totals.has(asset) && totals.size === limits.assetsPerUser)
      return `a file has at most ${limits.assetsPerUser} assets.`;
    // A user may be called Total. Once a row is bad or left out, the sum can no longer tell the two apart.
    if (TOTAL_NAME.test(user) && held.count > 0 && (bad.count > 0 || options.where || amount === totals.get(asset)))
      return `${quote(user)} is the sum of the rows above, not a user.`;
    return held.add({ user, asset, amount }) ? null : `user ${quote(user)} has a balance of ${asset} further up.`;
  }

  for await (const rows of table.rows) {
    for (const row of rows) {
      if (row.line <= layout.line || isBlank(row)) continue;
      const problem = row.problem ?? (where.keeps(row.cells) ? take(row.cells) : null);
      if (problem) bad.add(`${table.unit} ${row.line}`, problem);
    }
    options.onProgress?.(held.count + bad.count, null);
  }
  return {
    ...table.understood,
    userColumn: nameOf(layout, userAt),
    amountColumn: nameOf(layout, amountAt),
    ...where.finish(),
  };
}

type Counts = Required<Pick<BalancesSummary, 'added' | 'erased'>>;

async function openAll(
  program: BalanceOpener,
  held: HeldBalances,
  bad: BadRows,
  onProgress?: OnProgress,
): Promise<Counts> {
  let [added, erased, done] = [0, 0, 0];
  async function open({ user, asset, amount }: Balance): Promise<void> {
    const result = amount > 0 ? await program.openBalances(user, { [asset]: amount }) : null;
    if (result?.outcome === 'recorded') added++;
    else if (result?.reason === 'erased') erased++;
    else if (result?.outcome === 'refused') bad.add(`user ${quote(user)}`, `${asset} was refused: ${result.reason}.`);
    onProgress?.(++done, held.count);
  }
  for (const share of held.pages(SHARE_USERS)) await Promise.all(share.map(open));
  return { added, erased };
}

async function rehearse({ db, catalogs }: Store, held: HeldBalances): Promise<Counts> {
  let erased = 0;
  for (const share of held.pages(SHARE_USERS)) {
    const users = share.filter(({ amount }) => amount > 0).map(({ user }) => user);
    const erasures = await readErasures(db, catalogs.current.settings, users);
    erased += users.filter((user) => erasures.has(user)).length;
  }
  return { added: null, erased };
}

export async function importBalances(
  store: Store,
  programOf: (id: string) => BalanceOpener,
  input: FileInput,
  given: unknown,
): Promise<BalancesSummary> {
  const options = parse(balanceOptions, given, 'options');
  const { name: source, wallet } = await store.catalogs.source(options.program ?? 'daily', 'program');
  const pools = poolsOfWallet(await store.catalogs.latest(), wallet);
  const [held, bad] = [new HeldBalances(), new BadRows()];
  try {
    const understood = await withTable(input, options, (table) => readBalances(table, options, pools, held, bad));
    if (!options.skipBadRows) bad.refuseAny();
    const { added, erased } = await (options.dryRun
      ? rehearse(store, held)
      : openAll(programOf(source), held, bad, options.onProgress));
    return {
      source,
      understood,
      rows: held.count,
      totals: Object.fromEntries(held.totals),
      added,
      ...(erased > 0 && { erased }),
      skipped: bad.count,
      badRows: bad.listed,
    };
  } finally {
    held.close();
  }
}
