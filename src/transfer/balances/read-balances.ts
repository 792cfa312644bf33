// The plan for a table of balances, which checks its rows and holds them.
import { nameField } from '../../input/fields.js';
import { quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { FREEZES } from '../../rules/assets.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import type { BadRows } from '../bad-rows.js';
import { DateReader } from '../date-reader.js';
import { PREVIEW_ROWS } from '../day-import.js';
import { givenColumn, nameOf, valuesIn } from '../files/columns/choose.js';
import { usersIn } from '../files/columns/user-cells.js';
import type { Plan } from '../files/run-plan.js';
import { isChosen, type Row, type Table } from '../files/table.js';
import { totalsTest } from '../files/totals.js';
import { valueIn } from '../no-value.js';
import type { BalanceImport } from '../options.js';
import type { AnswerOptions, ImportQuestion } from '../questions.js';
import type { Understood } from '../run-import.js';
import { Where } from '../where.js';
import { isZeroDate } from '../written-dates.js';
import { amountReader, type Column, lastDayReader } from './balance-cells.js';
import { balanceColumns } from './balance-columns.js';
import { HeldBalances, NO_DAY, UNREAD } from './held-balances.js';

const NEVER =
  /^(never|none|no expiry|infinity|永久(有效)?|长期(有效)?|永不过期)$|(?<![\d.,])(9999|2999)(-12-31|\/12\/31)|^(12.31|31.12).9999/i;

/** The rows were counted under the first choices. Another way to read cells is offered only where those left none out. */
function answersTo(questions: ImportQuestion[], chosen: AnswerOptions | undefined, bad: BadRows): AnswerOptions[] {
  const first = Object.assign({ ...chosen }, ...questions.map(({ choices }) => choices[0]));
  const ofCells = questions.filter(({ option }) => bad.count === 0 && ['decimalMark', 'dateOrder'].includes(option));
  return [first, ...ofCells.flatMap(({ choices }) => choices.slice(1).map((other) => ({ ...first, ...other })))];
}

/** A plan that rests on a choice only counts its rows, so it holds them apart from `kept`. */
export function balancePlan(kept: HeldBalances, table: Table, given: BalanceImport, chosen?: AnswerOptions): Plan {
  const options = { ...given, ...chosen } as BalanceImport;
  const { rules, pools, today } = kept.target;
  const { unit } = table;
  const { sample, userAt, amountAt, assetAt, lastDayAt } = balanceColumns(table, options, today);
  const questions: ImportQuestion[] = [];
  const dates = new DateReader(rules.walletClock ?? rules, { ...options, countsFrom1904: table.countsFrom1904 });
  const columnAt = (at = -1): Column => ({ sample: valuesIn(sample, at), unit, ask });
  const amountIn = amountReader(columnAt(amountAt), table.understood.format, options.decimalMark);
  const lastDayIn = lastDayReader(columnAt(lastDayAt), dates, today, options.dateOrder);
  const where = new Where(options.where, (name) => givenColumn(sample, name, '--where', table.keys?.expect));
  const users = usersIn(sample, userAt);
  const isTotal = totalsTest(table, sample, userAt, options.where);
  const hasParts = lastDayAt !== undefined || options.addUp === true;
  const held = chosen ? new HeldBalances(kept.target) : kept;
  const { bad, leftOut, preview } = held;
  const assets = new Set<string>();
  let taken = 0;

  function ask(question: ImportQuestion): void {
    if (!questions.some(({ option }) => option === question.option)) questions.push(question);
  }

  /** A row's amount and last day, or why it has none. */
  function partIn({ line, cells, isFiltered }: Row, asset: string): [amount: number, day: number] | string {
    const text = cells[amountAt]?.trim() ?? '';
    const dayText = lastDayAt === undefined ? '' : cells[lastDayAt]?.trim();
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
    read(rows) {
      for (const row of rows.filter((row) => isChosen(row, sample.headerLine, where))) {
        if (isTotal(row)) leftOut.totals++;
        else {
          taken++;
          const problem = take(row);
          if (problem) bad.add(`${unit} ${row.line}`, problem);
        }
      }
      if (!chosen) options.onProgress?.(taken, null);
    },
    outcome() {
      if (hasParts) held.dropBroken();
      dates.questions.forEach(ask);
      if ((chosen || questions.length > 0) && bad.count > 0 && !options.skipBadRows)
        ask({ option: 'skipBadRows', text: bad.describe(), choices: [{ skipBadRows: true }] });
      const rows = taken - bad.count;
      return {
        questions,
        answers: rows > 0 ? answersTo(questions, chosen, bad).map((options) => ({ options, rows })) : [],
      };
    },
    async finish() {
      table.keys?.refuseUnseen();
      leftOut.where = where.leftOut;
      const columns: Understood = { ...users.understood, amountColumn: nameOf(sample, amountAt) };
      if (lastDayAt !== undefined) columns.lastDayColumn = nameOf(sample, lastDayAt);
      return { ...table.understood, ...columns, ...where.finish(), ...dates.understood };
    },
    close: () => chosen && held.close(),
  };
}
