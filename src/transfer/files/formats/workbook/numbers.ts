// A workbook stores dates and times as numbers, which only their cell's format tells apart from other numbers.
import { DAY_MS } from '../../../../time/days.js';
import { inexactNumber } from '../../../id-cells.js';
import { DAYS_FROM_1900_TO_1904, SERIAL_OF_1970 } from '../../../written-dates.js';
import type { Archive } from './archive.js';

export interface NumberFormat {
  hasDate: boolean;
  hasTime: boolean;
  /** The width to which a format such as 00000 fills a number with zeros. */
  digits: number;
}

/** A spreadsheet keeps 15 digits. */
const FIRST_INEXACT = 1e15;

/**
 * The formats that a workbook names by number alone (ECMA-376, 18.8.30). 34, 35, 52, 53, 55 and 56 are times in some East
 * Asian editions and dates in others. As dates they serve both, since a value below 1 is a time in any case.
 */
const BUILT_IN: [code: string, ids: number[]][] = [
  ['y-m-d', [14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58, 71, 72, 73, 74, 81]],
  ['y-m-d h:mm', [22, 77]],
  ['h:mm', [18, 19, 20, 21, 32, 33, 75, 76]],
];

function formatOf(code: string): NumberFormat {
  // Quoted text, escaped characters, colours and locales show no part of the number. [h] counts elapsed hours.
  const shown = /\[h+\]/i.test(code) ? '' : code.replace(/"[^"]{0,255}"|[\\_*].|\[[^\]]{0,255}\]/g, '');
  return { hasDate: /[yd]/i.test(shown), hasTime: /[hs]/i.test(shown), digits: /^0+$/.test(code) ? code.length : 0 };
}

/** The format of each style, at the index by which a cell names that style. */
export async function readFormats(archive: Archive, path: string): Promise<(NumberFormat | undefined)[]> {
  const byId = new Map(BUILT_IN.flatMap(([code, ids]) => ids.map((id) => [id, formatOf(code)] as const)));
  const ids: number[] = [];
  let section = '';
  await archive.read(path, {
    open(name, { numFmtId, formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) section = name;
      if (name === 'numFmt' && section === 'numFmts') byId.set(Number(numFmtId), formatOf(formatCode));
      if (name === 'xf' && section === 'cellXfs') ids.push(Number(numFmtId));
    },
  });
  return ids.map((id) => byId.get(id));
}

/** A number as the text that the same cell would have in a CSV file, with dates in ISO form. */
export function numberText(stored: string, format: NumberFormat | undefined, countsFrom1904: boolean): string {
  const value = Number(stored);
  if (!Number.isFinite(value)) return stored;
  if ((format?.hasDate || format?.hasTime) && value >= 0 && value < 1e6) {
    const serial = value + (countsFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
    const iso = new Date(Math.round((serial - SERIAL_OF_1970) * DAY_MS)).toISOString();
    const [date, time] = [iso.slice(0, 10), iso.slice(11, 19)];
    if (value < 1) return time;
    return format.hasTime || time !== '00:00:00' ? `${date} ${time}` : date;
  }
  if (Math.abs(value) >= FIRST_INEXACT) return inexactNumber(value);
  if (Number.isInteger(value)) return String(value).padStart(value < 0 ? 0 : (format?.digits ?? 0), '0');
  // A formula can leave 119.99999999999999 where the sheet shows 120.
  return String(Number(value.toPrecision(15)));
}
