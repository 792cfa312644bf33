// Which columns of a file have the user, the amount, the asset and the last day.
import { invalid, quote } from '../../plumbing/errors.js';
import { DateReader } from '../date-reader.js';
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
import { UndecidedImport } from '../questions.js';

const AMOUNT_NAME = /^(amount|balance|points?|积分|積分|余额|餘額|数量)$/;
const LAST_DAY_NAME =
  /^(points?|积分|積分)?(expir(es?|y|ation|ed(?=at|on))|valid(until|to|through|thru|till)|last(?=day)|useby|到期|失效|[过過]期(?=.)|有效期至?)(at|on|date|day|time|日期?|时间|時間)?$/;
const OF_EXPIRY = /expir|valid(ity|until|days)|到期|[过過]期|失效|有效[期天]/;
const OF_AMOUNTS = /point|amount|积分|積分/;
const OF_OTHER_THINGS = /member|vip|card|tier|level|plan|subscri|password|token|会员|會員|卡|等级/;

interface BalanceColumns {
  sample: Sample;
  userAt: number;
  amountAt: number;
  assetAt: number | undefined;
  lastDayAt: number | undefined;
}

/** Whether a column has a date that is after tomorrow, whichever of its day and month comes first. */
function hasFutureDate(sample: Sample, column: number, today: number): boolean {
  const dates = new DateReader({ timeZone: 'UTC', dayStartMs: 0 }, { ownOffset: true });
  return valuesIn(sample, column).some((text) => {
    const read = /\D\d+\D/.test(text) ? dates.read(text) : null;
    const days = (read && typeof read === 'object' ? [read.mdy, read.dmy] : [read]).filter((day) => day !== null);
    return days.length > 0 && days.every((day) => day > today + 1);
  });
}

/** A column is taken only if its name is clear and no other, such as `expiring_points`, says what expires. */
function lastDayColumn(sample: Sample, given: string | undefined, taken: number[], today: number): number | undefined {
  if (given) return given === 'none' ? undefined : givenColumn(sample, given, '--last-day-column');
  const named = (pattern: RegExp) => (column: number) => pattern.test(simplified(nameOf(sample, column)));
  const others = allColumns(sample).filter((column) => !taken.includes(column) && !named(OF_OTHER_THINGS)(column));
  const clear = others.filter(named(LAST_DAY_NAME));
  const telling = others.filter(named(OF_EXPIRY));
  const future = others.filter((column) => hasFutureDate(sample, column, today));
  const likely = [...new Set([...clear, ...future, ...telling.filter((column) => !named(OF_AMOUNTS)(column))])];
  const all = [...new Set([...likely, ...telling])];
  if (likely.length === 0 || (all.length === 1 && clear.length === 1)) return clear[0];
  const text = `${all.map((column) => quote(nameOf(sample, column))).join(' and ')} may say when the amounts expire. Choose the last day of a row's whole amount with --last-day-column, or give --last-day-column none.`;
  const choices = [...likely.map((at) => ({ lastDayColumn: referenceTo(sample, at) })), { lastDayColumn: 'none' }];
  throw new UndecidedImport([{ option: 'lastDayColumn', text, choices }], []);
}

/** A column that is in doubt is thrown as a question. */
export function balanceColumns(table: Table, options: BalanceImport, today: number): BalanceColumns {
  const { amountColumn, asset } = options;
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
  const lastDayAt = lastDayColumn(sample, options.lastDayColumn, [userAt, amountAt], today);
  return { sample, userAt, amountAt, assetAt, lastDayAt };
}
