// Which columns of a file have the amount, the asset and the last day. A column that is in doubt is thrown as a question.
import { invalid } from '../../plumbing/errors.js';
import { DateReader } from '../date-reader.js';
import { givenColumn, named, onlyColumn, titlesOf, whichColumn } from '../files/columns/choose.js';
import type { Column, Sample } from '../files/columns/header.js';
import { simplified } from '../files/columns/names.js';
import type { BalanceImport } from '../options.js';
import { columnOfCondition } from '../where.js';

export const AMOUNT_NAME = /^(amount|balance|points?|积分|積分|余额|餘額|数量)$/;
const LAST_DAY_NAME =
  /^(points?|积分|積分)?(expir(es?|y|ation|ed(?=at|on))|valid(until|to|through|thru|till)|last(?=day)|useby|到期|失效|[过過]期(?=.)|有效期至?)(at|on|date|day|time|日期?|时间|時間)?$/;
const OF_EXPIRY = /expir|valid(ity|until|days)|到期|[过過]期|失效|有效[期天]/;
const OF_AMOUNTS = /point|amount|积分|積分/;
const OF_OTHER_THINGS = /member|vip|card|tier|level|plan|subscri|password|token|会员|會員|卡|等级/;
const POINTS = /^(points?|积分|積分)$/i;
const ASSET_NAME =
  /^((asset|currency)(code|name|id)?|(asset|currency|point|coin|balance|wallet)s?(type|kind)|币种|幣種|货币|貨幣|(资产|資產|积分|積分|货币|貨幣)[类類]型)$/;
/** These may as well be about the user, or about how the amount was earned. */
const OF_KINDS = /(type|kind|category|currency|unit|wallet)(id|code|name)?$|[类類][型别別]|[种種][类類]|[资資][产產]$/;

export function amountColumn(sample: Sample, { amountColumn: given, asset }: BalanceImport): Column {
  if (given) return givenColumn(sample, 'amountColumn', given);
  const ofAsset = sample.columns.filter(({ name }) => asset && name === simplified(asset));
  // A column of points is not the amount of another asset.
  const general = named(sample.columns, AMOUNT_NAME).filter(({ name }) => !asset || !name.startsWith('point'));
  return onlyColumn(sample, 'amountColumn', ofAsset.length > 0 ? ofAsset : general);
}

/** Whether a column has a date that is after tomorrow, whichever of its day and month comes first. */
function hasFutureDate({ values }: Column, today: number): boolean {
  const dates = new DateReader({ timeZone: 'UTC', dayStartMs: 0 }, { ownOffset: true });
  return values.some((text) => {
    const read = /\D\d+\D/.test(text) ? dates.read(text) : null;
    const days = [dates.dayOf(read, 'mdy'), dates.dayOf(read, 'dmy')].filter((day) => day !== null);
    return days.length > 0 && days.every((day) => day > today + 1);
  });
}

/** One of the `free` columns is taken only if its name is clear and no other, such as `expiring_points`, says what expires. */
export function lastDayColumn(sample: Sample, free: Column[], today: number, given?: string): Column | undefined {
  if (given) return given === 'none' ? undefined : givenColumn(sample, 'lastDayColumn', given);
  const others = free.filter(({ name }) => !OF_OTHER_THINGS.test(name));
  const [clear, telling] = [named(others, LAST_DAY_NAME), named(others, OF_EXPIRY)];
  const future = others.filter((column) => hasFutureDate(column, today));
  const likely = [...new Set([...clear, ...future, ...telling.filter(({ name }) => !OF_AMOUNTS.test(name))])];
  const all = [...new Set([...likely, ...telling])];
  if (likely.length === 0 || (all.length === 1 && clear.length === 1)) return clear[0];
  const cause = `${titlesOf(all)} may say when the amounts expire. If none has the last day of a row's whole amount, give --last-day-column none`;
  throw whichColumn(sample, 'lastDayColumn', cause, [...likely.slice(0, 3), { lastDayColumn: 'none' }]);
}

/**
 * Only a column called `asset` is taken by itself. Where the rows of a balance `addUp`, any column that may tell them apart
 * is in doubt. Otherwise a user's second row is refused anyway, and the column must show that there are several assets.
 */
export function assetColumn(
  sample: Sample,
  options: BalanceImport,
  amounts: Column,
  addUp: boolean,
): Column | undefined {
  const { assetColumn: given, asset, where = [] } = options;
  if (given === 'none') return undefined;
  const [column] = given ? [givenColumn(sample, 'assetColumn', given)] : named(sample.columns, /^asset$/);
  if (column && asset) throw invalid('The file has a column of assets. Leave --asset out.');
  if (column) return column;
  // With --asset gems --where currency=gems, the user has told the assets apart.
  const decided = asset ? where.map((condition) => simplified(columnOfCondition(condition))) : [];
  const showsAssets = ({ name, values }: Column): boolean =>
    new Set(values).size > 1 && (ASSET_NAME.test(name) || values.some((value) => POINTS.test(value)));
  const likely = sample.columns
    .filter(({ name }) => (ASSET_NAME.test(name) || OF_KINDS.test(name)) && !decided.includes(name))
    .filter((one) => one !== amounts && (addUp || (!asset && !POINTS.test(amounts.name) && showsAssets(one))));
  if (likely.length === 0) return undefined;
  const cause = `${titlesOf(likely)} may say which asset a row has. If all rows are ${asset ?? 'points'}, give --asset-column none`;
  throw whichColumn(sample, 'assetColumn', cause, [...likely.slice(0, 3), { assetColumn: 'none' }]);
}
