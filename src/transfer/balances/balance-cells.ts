// Amounts and last days. 1.250 and 6/7/2099 can each be read in several ways, and the rest of the column must show which.
import { quote } from '../../plumbing/errors.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import { DATE_ORDERS, type DateOrder, type DateReader } from '../date-reader.js';
import { flagsOf, type ImportQuestion } from '../questions.js';

/** Null for a cell that cannot be read. */
type CellReader = (text: string, line: number) => number | null;

export interface Cells {
  /** The column's first values. */
  sample: string[];
  unit: string;
  ask(question: ImportQuestion): void;
}

interface Ways<Way> {
  option: 'decimalMark' | 'dateOrder';
  ways: readonly Way[];
  read(text: string, way: Way): number | null;
  isUsable(value: number): boolean;
}

/** Reads in the ways that suit the whole sample. If they differ on a cell it asks, and reads on by its first choice. */
function cellReader<Way>({ sample, unit, ask }: Cells, { option, ways, read, isUsable }: Ways<Way>): CellReader {
  const readable = sample.filter((text) => ways.some((way) => read(text, way) !== null));
  let suiting = ways.filter((way) => readable.every((text) => read(text, way) !== null));
  if (suiting.length === 0) suiting = [...ways];
  return (text, line) => {
    const readings = suiting
      .map((way) => ({ way, value: read(text, way) as number }))
      .filter((it) => it.value !== null);
    if (readings.every(({ value }) => value === readings[0]?.value)) return readings[0]?.value ?? null;
    const [kind, show] = option === 'dateOrder' ? ['day', formatDay] : ['whole number', String];
    const shown = readings.map(({ way, value }) => `${show(value as EpochDay)} with ${flagsOf({ [option]: way })}`);
    const usable = readings.filter(({ value }) => isUsable(value));
    const offered = (usable.length > 0 ? usable : readings).map(({ way }) => way);
    const doubt = `At ${unit} ${line}, ${quote(text)} is not clearly one ${kind}: it is ${shown.join(', or ')}.`;
    ask({ option, text: doubt, choices: offered.map((way) => ({ [option]: way })) });
    suiting = offered.slice(0, 1);
    return read(text, offered[0] as Way);
  };
}

/** By the decimal mark. The other mark, a space or an apostrophe divides thousands, or lakhs as in 1,25,000. */
const NUMBERS = {
  point: /^(\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  comma: /^(\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?$/,
};
type DecimalMark = keyof typeof NUMBERS;

/** The cells whose only mark is taken to divide thousands, in a column that shows no decimals. */
function clearThousands(sample: string[], format: string | undefined): RegExp | undefined {
  const has = (pattern: RegExp): boolean => sample.some((text) => pattern.test(text));
  if (has(/^\d+[,.](\d\d?|\d{4,})$/) || (has(/,\d{3}/) && has(/\.\d{3}/))) return undefined;
  if (format !== 'semicolon-separated') return /^[1-9]\d{0,2},\d{3}$/;
  // Between semicolons a comma often stands before decimals. But no format writes 1.25 as 1,250, and 40 without any.
  return has(/^\d+$/) ? /^[1-9]\d{0,2}[,.](?!000)\d\d0$/ : undefined;
}

export function amountReader(column: Cells, format: string | undefined, given: DecimalMark | undefined): CellReader {
  const thousands = given ? undefined : clearThousands(column.sample, format);
  function read(text: string, mark: DecimalMark): number | null {
    const [, whole, fraction] = NUMBERS[mark].exec(text.normalize('NFKC')) ?? [];
    if (!whole || (fraction && thousands?.test(text))) return null;
    return Number(`${whole.replace(/\D/g, '')}.${fraction ?? 0}`);
  }
  const ways: DecimalMark[] = given ? [given] : ['point', 'comma'];
  const readAny = cellReader(column, { option: 'decimalMark', ways, read, isUsable: Number.isInteger });
  return (text, line) => (/^\d+$/.test(text) ? Number(text) : readAny(text, line));
}

export function lastDayReader(column: Cells, dates: DateReader, today: number, given?: DateOrder): CellReader {
  const read = (text: string, order: DateOrder): number | null => dates.dayOf(dates.read(text), order);
  const ways = given ? [given] : DATE_ORDERS;
  return cellReader(column, { option: 'dateOrder', ways, read, isUsable: (day) => day >= today });
}
