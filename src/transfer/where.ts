// `--where`: which rows of a file or a table are imported.
import { z } from 'zod';
import { expecting } from '../input/fields.js';
import { groupBy } from '../plumbing/collections.js';
import { invalid, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { valueIn } from './no-value.js';

const CONDITION = /^([^=]+?)(!?=)=?(.*)$/s;
const A_CONDITION = expecting('COLUMN=VALUE or COLUMN!=VALUE');
const A_LIST = expecting(`a list of at most ${limits.importConditions} conditions`);

export const conditionField = z.string(A_CONDITION).regex(CONDITION, A_CONDITION);
export const whereField = z.preprocess(
  (given) => (typeof given === 'string' ? [given] : given),
  z.array(conditionField, A_LIST).max(limits.importConditions, A_LIST),
) as z.ZodType<string[], string | readonly string[]>;

/** PostgreSQL writes a boolean as t or f, and MySQL as 1 or 0, or as a byte. */
const BOOLEANS = new Map(Object.entries({ true: '1', t: '1', false: '0', f: '0', '\x01': '1', '\0': '0', '\\0': '0' }));

const FULL_STOP = /(?<=\p{L})[.。]$/u;
/** The summary lists some values that were left out, so that the user notices if one is another spelling of a wanted value. */
const LISTED_VALUES = 10;

function comparable(cell: string | undefined): string {
  const text = valueIn(cell).normalize('NFKC').toLowerCase().replace(FULL_STOP, '').replace(/\s+/g, ' ');
  return BOOLEANS.get(text) ?? text.replace(/^(-?\d+)\.00?$/, '$1');
}

export const columnOfCondition = (text: string): string => CONDITION.exec(text)?.[1]?.trim() ?? '';

/** The condition that a cell meets, or fails. Null if it is too long or odd to be typed. */
export function conditionOn(column: string, operator: '=' | '!=', cell: string | null): string | null {
  const value = /^[\0\cA]$/.test(cell ?? '') ? comparable(cell ?? '') : valueIn(cell ?? '').replace(/\s+/g, ' ');
  if (cell === null || value.length > 200 || /[\p{Cc}\p{Bidi_Control}]/u.test(value)) return null;
  return column + operator + value.replace(/^=/, '==');
}

interface Test {
  column: number;
  /** The cell must be one of these, if there are any. */
  wanted: Set<string>;
  unwanted: Set<string>;
  hasLeftOut: boolean;
}

export class Where {
  readonly #conditions: readonly string[];
  readonly #tests: Test[];
  #kept = 0;
  #leftOut = 0;
  readonly #valuesLeftOut = new Set<string>();

  /** `columnOf` gives the place of a named column in the rows that will be tested. */
  constructor(conditions: readonly string[] = [], columnOf: (name: string) => number) {
    this.#conditions = conditions;
    const parsed = this.#conditions.map((text) => {
      const [, name = '', operator, value] = CONDITION.exec(text) ?? [];
      return { column: columnOf(name.trim()), operator, value: comparable(value) };
    });
    this.#tests = [...groupBy(parsed, ({ column }) => column)].map(([column, all]) => {
      const values = (wanted: string): Set<string> =>
        new Set(all.flatMap(({ operator, value }) => (operator === wanted ? value : [])));
      return { column, wanted: values('='), unwanted: values('!='), hasLeftOut: false };
    });
  }

  keeps(cells: readonly string[]): boolean {
    let isKept = true;
    for (const test of this.#tests) {
      const value = comparable(cells[test.column]);
      if (!test.unwanted.has(value) && (test.wanted.size === 0 || test.wanted.has(value))) continue;
      if (this.#valuesLeftOut.size <= LISTED_VALUES) this.#valuesLeftOut.add(cells[test.column] ?? '');
      test.hasLeftOut = true;
      isKept = false;
    }
    if (isKept) this.#kept++;
    else this.#leftOut++;
    return isKept;
  }

  /** Whether the user has chosen among a column's values. A `!=` that met no row may be misspelt, and chooses nothing. */
  decides(column: number): boolean {
    return this.#tests.some((test) => test.column === column && (test.wanted.size > 0 || test.hasLeftOut));
  }

  /** After the last row: refuses conditions that no row met, and gives the lines for the summary. */
  finish(): Record<string, string> {
    if (this.#tests.length === 0) return {};
    const values = [...this.#valuesLeftOut]
      .map((value, index) => (index < LISTED_VALUES ? quote(value) : '…'))
      .join(', ');
    if (this.#kept === 0 && this.#leftOut > 0)
      throw invalid(
        `Nothing was imported, because no row meets --where ${this.#conditions.map(quote).join(' and ')}. The rows have ${values}. Check the value.`,
      );
    return {
      where: this.#conditions.join(', '),
      rowsLeftOut: String(this.#leftOut),
      ...(values && { valuesLeftOut: values }),
    };
  }
}
