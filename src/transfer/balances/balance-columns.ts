// Which columns of a file have the user, the amount, the asset and the last day.
import { invalid, quote } from '../../plumbing/errors.js';
import {
  allColumns,
  columnsNamed,
  givenColumn,
  nameOf,
  onlyColumn,
  referenceTo,
  userColumn,
  valuesIn,
} from '../files/columns/choose.js';
import { findHeader, type Sample } from '../files/columns/header.js';
import { simplified } from '../files/columns/names.js';
import type { Table } from '../files/table.js';
import type { BalanceImport } from '../options.js';
import { type ImportQuestion, UndecidedImport } from '../questions.js';

const AMOUNT_NAME = /^(amount|balance|points?|积分|積分|余额|餘額|数量)$/;
const LAST_DAY_NAME =
  /^(points?|积分|積分)?(expir(es?|y|ation|ed(?=at|on))|valid(until|to|through|thru|till)|last(?=day)|useby|到期|失效|[过過]期(?=.)|有效期至?)(at|on|date|day|time|日期?|时间|時間)?$/;
const OF_EXPIRY = /expir|valid(ity|until|days)|到期|[过過]期|失效|有效[期天]/;
const OF_OTHER_THINGS = /member|vip|card|tier|level|plan|subscri|password|token|会员|會員|卡|等级/;

export interface BalanceColumns {
  sample: Sample;
  userAt: number;
  amountAt: number;
  assetAt: number | undefined;
  lastDayAt: number | undefined;
}

/** A column is taken only if its name is clear and no other, such as `expiring_points`, says what expires. */
function lastDayColumn(sample: Sample, taken: number[], isFuture: (text: string) => boolean): number | undefined {
  const named = (pattern: RegExp) => (column: number) => pattern.test(simplified(nameOf(sample, column)));
  const others = allColumns(sample).filter((column) => !taken.includes(column) && !named(OF_OTHER_THINGS)(column));
  const [clear, telling] = [others.filter(named(LAST_DAY_NAME)), others.filter(named(OF_EXPIRY))];
  const future = others.filter((column) =>
    valuesIn(sample, column).some((text) => /\D\d+\D/.test(text) && isFuture(text)),
  );
  const likely = [
    ...new Set([...clear, ...future, ...telling.filter((column) => !named(/point|amount|积分|積分/)(column))]),
  ];
  const all = [...new Set([...likely, ...telling])];
  if (likely.length === 0 || (all.length === 1 && clear.length === 1)) return clear[0];
  const text = `${all.map((column) => quote(nameOf(sample, column))).join(' and ')} may say when the amounts expire. Choose the last day of a row's whole amount with --last-day-column, or give --last-day-column none.`;
  const choices = [...likely.map((column) => referenceTo(sample, column)), 'none'].map((lastDayColumn) => ({
    lastDayColumn,
  }));
  throw new UndecidedImport([{ option: 'lastDayColumn', text, choices }], []);
}

/** Where a column is in doubt it adds to `questions`, and goes on with the first choice. */
export function balanceColumns(
  table: Table,
  options: BalanceImport,
  isFuture: (text: string) => boolean,
  questions: ImportQuestion[],
): BalanceColumns {
  const { amountColumn, asset, lastDayColumn: lastDays } = options;
  try {
    const sample = findHeader(table, options.userColumn, amountColumn, AMOUNT_NAME);
    const userAt = userColumn(sample, options.userColumn);
    const ofAsset = columnsNamed(sample, (name) => name === simplified(asset ?? 'points'));
    // A column of points is not the amount of another asset.
    const general = columnsNamed(sample, (name) => AMOUNT_NAME.test(name) && (!asset || !name.startsWith('point')));
    const amountAt = amountColumn
      ? givenColumn(sample, amountColumn, '--amount-column')
      : onlyColumn(sample, asset && ofAsset.length > 0 ? ofAsset : general, 'the amount', '--amount-column');
    if (userAt === amountAt) throw invalid('--user-column and --amount-column are the same column. Choose two.');
    const [assetAt] = columnsNamed(sample, (name) => name === 'asset');
    if (assetAt !== undefined && asset) throw invalid('The file has a column of assets. Leave --asset out.');
    let lastDayAt = lastDays ? undefined : lastDayColumn(sample, [userAt, amountAt], isFuture);
    if (lastDays && lastDays !== 'none') lastDayAt = givenColumn(sample, lastDays, '--last-day-column');
    return { sample, userAt, amountAt, assetAt, lastDayAt };
  } catch (error) {
    // A choice that leads to a fault is no answer.
    if (!(error instanceof UndecidedImport)) throw questions.length > 0 ? new UndecidedImport(questions, []) : error;
    questions.push(...error.questions);
    const choice = error.questions[0]?.choices[0];
    if (!choice) throw new UndecidedImport(questions, []);
    return balanceColumns(table, { ...options, ...choice } as BalanceImport, isFuture, questions);
  }
}
