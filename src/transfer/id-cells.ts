// User ids in cells. A spreadsheet may have changed an id, or an exporter may have wrapped it to prevent that. Daybit's own
// export puts an apostrophe before each id that a spreadsheet would run, or an import would trim or refuse. The import of
// such an export takes the apostrophe off again.

import { userProblem } from '../input/fields.js';
import { quote } from '../plumbing/errors.js';
import { UNSAVED_FORMULA } from './files/table.js';
import { valueIn } from './no-value.js';

/** The header by which an import knows an export. */
export const DAY_COLUMNS = ['user', 'day', 'mark'];

/** What a spreadsheet leaves of an id that it has rounded, or failed to work out. */
const RUINED =
  /^\d(?:[.,]\d+)?e\+\d+$|^\d[.,]\d+e\d+$|^#(?:N\/A|NAME\?|REF!|VALUE!|NUM!|DIV\/0!|SPILL!|CALC!|ERROR!|FIELD!|BLOCKED!|CONNECT!|BUSY!|UNKNOWN!|PYTHON!|GETTING_DATA|#{2,})$/i;
/** What `inexactNumber` gives. No program prints so many digits, so this is no id even in an export. */
const INEXACT = /^\d\.\d{20}e\+\d+$/;
/** How a workbook's reader gives a cell that holds an error, of whatever kind and language. */
const ERROR_CELL = /^\(#\p{L}\S*\)$/u;
const PLAIN = /^\w+$/;
const ZERO_FRACTION = /^(\d+)[.,](?:00?|0{4,})$/;
/** These wrappings keep a spreadsheet from rounding a long number. */
const WRAPPED = /^="(.*)"$|^['`](\d+[xX]?)$/;
const WITH_THOUSANDS = /^[1-9]\d{0,2}(?:[,\u00a0\u202f’]\d{3})+(?:\.00?)?$/;

export function guardedId(id: string): string {
  return /^['=+\-@＝＋－＠\s]|\s$/.test(id) || RUINED.test(id) ? `'${id}` : id;
}

export function unguardedId(cell: string): string {
  return cell.startsWith("'") ? cell.slice(1) : cell.trim();
}

/** A number that may have lost digits, in a form that is refused as an id and is still good as a Unix time. */
export function inexactNumber(value: number): string {
  return value.toExponential(20);
}

/** Gives the function that reads a column of ids, of which `sample` is the start. */
export function idReader(sample: string[]): (cell: string | undefined) => string {
  // Among ids such as 1.1 and 1.2, the id 1.0 is not the number 1.
  const hasFractions = sample.some((cell) => /^\d+[.,](?!\d{3}$)0*[1-9]\d*$/.test(cell));
  return (cell) => {
    const id = valueIn(cell);
    if (PLAIN.test(id)) return id;
    const whole = hasFractions ? undefined : ZERO_FRACTION.exec(id)?.[1];
    if (whole) return Number.isSafeInteger(Number(whole)) ? whole : inexactNumber(Number(whole));
    return WITH_THOUSANDS.test(id) ? id.replace(/\.00?$|\D/g, '') : valueIn(id.replace(WRAPPED, '$1$2'));
  };
}

/** Why an id is bad, or null. An id `isExact` if no spreadsheet can have changed it. `cell` is what it was read from. */
export function idProblem(id: string, isExact = false, cell = id): string | null {
  if (id === '') return `the user id is empty${cell.trim() && ` (${quote(cell.trim())} stands for no value)`}.`;
  if (id === UNSAVED_FORMULA && !isExact) return 'the user id is a formula without a saved value.';
  if ((isExact ? INEXACT : RUINED).test(id) || (id[0] === '(' && ERROR_CELL.test(id)))
    return `the user id ${quote(cell.trim())} was ruined by a spreadsheet, or as a JSON number. Save the ids again as text.`;
  const problem = userProblem(id);
  return problem && `the user id ${problem}`;
}
