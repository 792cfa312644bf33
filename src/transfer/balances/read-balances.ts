// The plan for a table of balances, which checks its rows and holds them.
import { nameField } from '../../input/fields.js';
import { invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { FREEZES } from '../../rules/assets.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import { DateReader } from '../date-reader.js';
import { PREVIEW_ROWS } from '../day-import.js';
import { findHeader } from '../files/columns/header.js';
import { userColumn, usersIn } from '../files/columns/user-cells.js';
import type { Plan } from '../files/plan.js';
import type { Row, Table } from '../files/table.js';
import { valueIn } from '../no-value.js';
import type { BalanceImport } from '../options.js';
import { type AnswerOptions, firstChoices, type ImportQuestion } from '../questions.js';
import { isZeroDate } from '../written-dates.js';
import { amountReader, lastDayReader } from './balance-cells.js';
import { AMOUNT_NAME, amountColumn, assetColumn, lastDayColumn } from './balance-columns.js';
import { HeldBalances, NO_DAY, UNREAD } from './held-balances.js';

const NEVER =
  /^(never|none|no expiry|infinity|永久(有效)?|长期(有效)?|永不过期)$|(?<![\d.,])(9999|2999)(-12-31|\/12\/31)|^(12.31|31.12).9999/i;

/** A plan that rests on a choice only counts its rows, so it holds them apart from `kept`. */
export function balancePlan(kept: HeldBalances, table: Table, given: BalanceImport, chosen?: AnswerOptions): Plan {
  const options = { ...given, ...chosen } as BalanceImport;
  const { rules, pools, today } = kept.target;
  const { unit } = table;
  const sample = findHeader(table, options.userColumn, options.amountColumn, AMOUNT_NAME);
  const users = usersIn(userColumn(sample, options.userColumn));
  const amounts = amountColumn(sample, options);
  if (users.column?.at === amounts.at)
    throw invalid('--user-column and --amount-column are the same column. Choose two.');
  const free = sample.columns.filter((column) => column !== users.column && column !== amounts);
  const lastDays = lastDayColumn(sample, free, today, options.lastDayColumn);
  const hasParts = lastDays !== undefined || options.addUp === true;
  const assetNames = assetColumn(sample, options, amounts, hasParts);

  const questions: ImportQuestion[] = [];
  const dates = new DateReader(rules.walletClock ?? rules, { ...options, countsFrom1904: table.countsFrom1904 });
  const amountIn = amountReader({ sample: amounts.values, unit, ask }, table.understood.format, options.decimalMark);
  const lastDayIn = lastDayReader({ sample: lastDays?.values ?? [], unit, ask }, dates, today, options.dateOrder);
  const held = chosen ? new HeldBalances(kept.target) : kept;
  const { leftOut, preview } = held;
  const assets = new Set<string>();
  let taken = 0;

  function ask(question: ImportQuestion): void {
    if (!questions.some(({ option }) => option === question.option)) questions.push(question);
  }

  /** A row's amount and last day, or why it has none. */
  function partIn({ line, cells, isFiltered }: Row, asset: string): [amount: number, day: number] | string {
    const text = cells[amounts.at]?.trim() ?? '';
    const dayText = lastDays && cells[lastDays.at]?.trim();
    if (isFiltered && !options.allRows) {
      if (options.skipBadRows) return "the sheet's filter hides it.";
      const text =
        "The sheet's filter hides some rows. Keep them with --all-rows, or leave them out with --skip-bad-rows.";
      ask({ option: 'allRows', text, choices: [{ allRows: true }, { skipBadRows: true }] });
    }
    if (cells.length > (sample.header?.length ?? Infinity) && /^\d{3}\b(?!-)/.test(cells[amounts.at + 1] ?? ''))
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
    const asset = assetNames ? valueIn(row.cells[assetNames.at]) : (options.asset ?? 'points');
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
    const isPast = day < today && amount > 0;
    if (!held.add([amount, isPast ? 0 : 1, user, asset, day], hasParts) && !options.addUp && day >= today) {
      const repeat = `user ${quote(user)} has a balance of ${asset}${hasParts ? ' with the same last day' : ''} further up. If both count, give --add-up.`;
      if (!hasParts) return repeat;
      ask({ option: 'addUp', text: `At ${unit} ${row.line}, ${repeat}`, choices: [{ addUp: true }] });
    }
    if (isPast) return `the last day of ${amount} ${asset} is past: it was ${formatDay(day as EpochDay)}.`;
    if (preview.length >= PREVIEW_ROWS) return null;
    const lastDay = day !== NO_DAY && { lastDay: formatDay(day as EpochDay) };
    preview.push({ where: `${unit} ${row.line}`, user, asset, amount, ...lastDay });
    return null;
  }

  return {
    sample,
    labelAt: users.column?.at,
    leftOut,
    read(rows) {
      for (const row of rows) {
        const problem = take(row);
        if (problem) leftOut.addBad(`${unit} ${row.line}`, problem);
      }
      taken += rows.length;
      if (!chosen) options.onProgress?.(taken, null);
    },
    outcome() {
      if (hasParts) held.dropBroken();
      dates.questions.forEach(ask);
      const [first, { bad }] = [firstChoices(questions), leftOut];
      // The rows were counted under the first choices. Another way to read cells is offered only where those left none out.
      const ofCells = questions.filter(({ option }) => bad === 0 && ['decimalMark', 'dateOrder'].includes(option));
      const others = ofCells.flatMap(({ choices }) => choices.slice(1).map((other) => ({ ...first, ...other })));
      return { questions, answers: [first, ...others].map((options) => ({ options, rows: taken, bad })) };
    },
    finish: async () => ({
      ...users.understood,
      amountColumn: amounts.title,
      ...(assetNames && { assetColumn: assetNames.title }),
      ...(lastDays && { lastDayColumn: lastDays.title }),
      ...dates.understood,
    }),
    close: () => chosen && held.close(),
  };
}
