// Checks the rows of a file of balances and holds them. All that is undecided is refused at once.
import { nameField } from '../../input/fields.js';
import { quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { FREEZES } from '../../rules/assets.js';
import type { Rules } from '../../rules/program/compiled.js';
import type { Source } from '../../rules/program/source.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import type { BalancesSummary } from '../api.js';
import type { BadRows } from '../bad-rows.js';
import { DateReader } from '../date-reader.js';
import { PREVIEW_ROWS } from '../day-import.js';
import { givenColumn, nameOf, valuesIn } from '../files/columns/choose.js';
import { usersIn } from '../files/columns/user-cells.js';
import { chosenRows, type Row, type Table } from '../files/table.js';
import { totalsTest } from '../files/totals.js';
import { valueIn } from '../no-value.js';
import type { BalanceImport } from '../options.js';
import { type ImportAnswer, type ImportQuestion, UndecidedImport } from '../questions.js';
import { Where } from '../where.js';
import { isZeroDate } from '../written-dates.js';
import { amountReader, type Column, lastDayReader } from './balance-cells.js';
import { balanceColumns } from './balance-columns.js';
import { type HeldBalances, NO_DAY, UNREAD } from './held-balances.js';

const NEVER =
  /^(never|none|no expiry|infinity|永久(有效)?|长期(有效)?|永不过期)$|(?<![\d.,])(9999|2999)(-12-31|\/12\/31)|^(12.31|31.12).9999/i;

/** The rows were counted under the first choices. Another way to read cells is offered only where those left none out. */
function answersTo(questions: ImportQuestion[], rows: number, bad: BadRows): ImportAnswer[] {
  const first = Object.assign({}, ...questions.map(({ choices }) => choices[0]));
  const ofCells = questions.filter(({ option }) => bad.count === 0 && ['decimalMark', 'dateOrder'].includes(option));
  return [{}, ...ofCells.flatMap(({ choices }) => choices.slice(1))].map((other) => ({
    options: { ...first, ...other },
    rows,
  }));
}

export async function readBalances(
  table: Table,
  options: BalanceImport,
  { rules, pools, held, bad }: { rules: Rules; pools: ReadonlyMap<string, Source>; held: HeldBalances; bad: BadRows },
): Promise<Required<Pick<BalancesSummary, 'understood' | 'leftOut' | 'preview'>>> {
  const { unit } = table;
  const questions: ImportQuestion[] = [];
  const ask = (question: ImportQuestion): unknown =>
    questions.some(({ option }) => option === question.option) || questions.push(question);
  const dates = new DateReader(rules.walletClock ?? rules, { ...options, countsFrom1904: table.countsFrom1904 });
  const probe = new DateReader(rules, { ownOffset: true });
  const isFuture = (text: string, day = probe.read(text) ?? 0): boolean =>
    (typeof day === 'number' ? day : Math.min(day.mdy ?? day.dmy ?? 0, day.dmy ?? Infinity)) > held.today + 1;
  const { sample, userAt, amountAt, assetAt, lastDayAt } = balanceColumns(table, options, isFuture, questions);
  const columnAt = (at = -1): Column => ({ sample: valuesIn(sample, at), unit, questions });
  const amountIn = amountReader(columnAt(amountAt), table.understood.format, options.decimalMark);
  const lastDayIn = lastDayReader(columnAt(lastDayAt), dates, held.today, options.dateOrder);
  const where = new Where(options.where, (name) => givenColumn(sample, name, '--where', table.keys?.expect));
  const [users, isTotal] = [usersIn(sample, userAt), totalsTest(table, sample, userAt, options.where)];
  const hasParts = lastDayAt !== undefined || options.addUp === true;
  const [assets, preview, leftOut] = [new Set<string>(), [] as NonNullable<BalancesSummary['preview']>, { totals: 0 }];

  /** A row's amount and last day, or why it has none. */
  function partIn({ line, cells, isFiltered }: Row, asset: string): [amount: number, day: number] | string {
    const [text, dayText] = [cells[amountAt]?.trim() ?? '', lastDayAt === undefined ? '' : cells[lastDayAt]?.trim()];
    if (isFiltered && !options.allRows) {
      if (options.skipBadRows) return "the sheet's filter hides it.";
      const text =
        "The sheet's filter hides some rows. Keep them with --all-rows, or leave them out with --skip-bad-rows.";
      ask({ option: 'allRows', text, choices: [{ allRows: true }, { skipBadRows: true }] });
    }
    if (cells.length > (sample.header?.length ?? Infinity) && /^\d{3}\b(?!-)/.test(cells[amountAt + 1] ?? ''))
      return `it has more cells than the header, so ${quote(text)} may be cut short. Quote an amount that has commas.`;
    const amount = amountIn(text, line);
    if (amount === null || !Number.isInteger(amount) || amount > limits.amount)
      return `${quote(text)} is not a whole number from 0 to ${limits.amount}, written without a unit or an exponent.`;
    // An error of a spreadsheet, such as #N/A, stands for a last day that is unknown.
    if (!dayText || (valueIn(dayText) === '' && !dayText.includes('#')) || isZeroDate(dayText)) return [amount, NO_DAY];
    if (NEVER.test(dayText))
      return rules.expiry.has(asset)
        ? `${quote(dayText)} means never, but the rules let ${asset} expire. Give a last day.`
        : [amount, NO_DAY];
    if (asset === FREEZES) return 'freezes never expire, so they cannot have a last day.';
    const day = lastDayIn(dayText, line);
    return day === null ? dates.problemOf(dayText) : [amount, day];
  }

  /** Holds a row, or says why it is bad. */
  function take(row: Row): string | null {
    const user = users.idIn(row.cells);
    const asset = assetAt === undefined ? (options.asset ?? 'points') : valueIn(row.cells[assetAt]);
    const part = row.problem ?? users.problemOf(user, row.cells) ?? partIn(row, asset);
    if (typeof part === 'string' && hasParts) held.add([0, 0, user, asset, UNREAD], false);
    if (typeof part === 'string') return part;
    if (!assets.has(asset) && (asset === '__proto__' || !nameField.safeParse(asset).success))
      return `${quote(asset)} is not the name of an asset.`;
    if (pools.has(asset)) return `${quote(asset)} is a pool of ${pools.get(asset)?.name}, which cannot be a balance.`;
    if (!assets.has(asset) && assets.size === limits.assetsPerUser)
      return `a file has at most ${limits.assetsPerUser} assets.`;
    assets.add(asset);
    const [amount, day] = part;
    const isPast = day < held.today && amount > 0;
    if (!held.add([amount, isPast ? 0 : 1, user, asset, day], hasParts) && !options.addUp && day >= held.today) {
      const repeat = `user ${quote(user)} has a balance of ${asset}${hasParts ? ' with the same last day' : ''} further up. If both count, give --add-up.`;
      if (!hasParts) return repeat;
      ask({ option: 'addUp', text: `At ${unit} ${row.line}, ${repeat}`, choices: [{ addUp: true }] });
    }
    if (isPast) return `the last day of ${amount} ${asset} is past: it was ${formatDay(day as EpochDay)}.`;
    if (preview.length < PREVIEW_ROWS)
      preview.push({
        where: `${unit} ${row.line}`,
        user,
        asset,
        amount,
        ...(day !== NO_DAY && { lastDay: formatDay(day as EpochDay) }),
      });
    return null;
  }

  let read = 0;
  for await (const rows of chosenRows(table, sample.headerLine, where)) {
    for (const row of rows) {
      const problem = isTotal(row) ? void leftOut.totals++ : take(row);
      if (problem) bad.add(`${unit} ${row.line}`, problem);
    }
    read += rows.length;
    options.onProgress?.(read, null);
  }
  if (hasParts)
    held.dropBroken((user, asset, rows, isUnread) => {
      const cause = isUnread ? 'one of its rows is bad' : `it has over ${limits.lotsPerUser} last days`;
      bad.add(`user ${quote(user)}`, `a balance is opened whole, and that of ${asset} cannot be, because ${cause}.`);
      bad.count += rows - 1;
    });
  table.keys?.refuseUnseen();
  questions.push(...dates.questions);
  if (questions.length > 0 && bad.count > 0 && !options.skipBadRows)
    ask({ option: 'skipBadRows', text: bad.describe(), choices: [{ skipBadRows: true }] });
  if (questions.length > 0)
    throw new UndecidedImport(questions, answersTo(questions, read - leftOut.totals - bad.count, bad));
  const columns = {
    amountColumn: nameOf(sample, amountAt),
    ...(lastDayAt !== undefined && { lastDayColumn: nameOf(sample, lastDayAt) }),
  };
  const understood = { ...table.understood, ...users.understood, ...columns, ...where.finish(), ...dates.understood };
  return { understood, leftOut: { ...leftOut, where: where.leftOut }, preview };
}
