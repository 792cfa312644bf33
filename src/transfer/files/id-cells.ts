// User ids in cells. An export guards the ids that a spreadsheet would run, or an import would trim or refuse, with an
// apostrophe, and the import of an export takes it off.

import { userProblem } from '../../input/fields.js';
import { quote } from '../../plumbing/errors.js';

/** The header by which an import knows an export. */
export const DAY_COLUMNS = ['user', 'day', 'mark'];

const RUINED = /^\d(?:[.,]\d+)?e\+\d+$|^\d[.,]\d+e\d+$|^#(?:N\/A|NAME\?|REF!|VALUE!|NUM!|DIV\/0!)$/i;

export function guardedId(id: string): string {
  return /^['=+\-@＝＋－＠\s]|\s$/.test(id) || RUINED.test(id) ? `'${id}` : id;
}

export function unguardedId(cell: string): string {
  return cell.startsWith("'") ? cell.slice(1) : cell.trim();
}

export function idProblem(id: string, isExact = false): string | null {
  if (id === '') return 'the user id is empty.';
  if (!isExact && RUINED.test(id))
    return `the user id ${quote(id)} was ruined by a spreadsheet, or as a JSON number. Save the ids again as text.`;
  const problem = userProblem(id);
  return problem && `the user id ${problem}`;
}
