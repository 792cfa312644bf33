// The users on standard input: a plain list with one exact id on each line, or a table such as the imports read.

import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { userProblem } from '../../input/fields.js';
import { DaybitError, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { columnAt, hasName, repeatsHeader, sampleUnder } from '../../transfer/files/columns/header.js';
import { simplified, USER_NAMES } from '../../transfer/files/columns/names.js';
import { userColumn, usersIn } from '../../transfer/files/columns/user-cells.js';
import { allOf, type Bytes, inUtf8, withBytes } from '../../transfer/files/formats/bytes.js';
import { withTable } from '../../transfer/files/formats/open-table.js';
import { isBlank, type Table, topOf } from '../../transfer/files/table.js';
import { totalsTest } from '../../transfer/files/totals.js';
import { counted, tell } from '../output.js';

export interface PipedOptions {
  userColumn?: string;
  encoding?: string;
  /** Each line is an id, whatever it looks like. */
  plain?: boolean;
}

/** Headers that show a table, but not that their column has the ids. */
const OTHER_NAMES = /^((full|nick)?name|users|members|(user)?ids|emailaddress|phone|mobile|login|姓名|昵称|邮箱)$/;
const HEADER_NAMES = [...USER_NAMES, OTHER_NAMES];
/** No id has this word, wherever it stands. */
const SURE_NAME = /(^|[ "])(user|member|用户|会员)_?id($|[ "])/i;
const BETWEEN_CELLS = /[,;\t|]| {2}/;
const QUOTED = /^"([^"]|"")*"$/;
/** A workbook, old or new, or gzip. */
const NOT_TEXT = /^(504b0304|d0cf11e0|1f8b)/;
const MISFIT = 'it has fewer or more cells than the first row. Remove a footer, and quote an id that has a comma.';
const AGAIN = 'Running the command again is safe.';

const isName = (cell: string): boolean => HEADER_NAMES.some((known) => known.test(simplified(cell)));

function isHeader(line: string, index: number): boolean {
  // With a digit, it is an id such as email|5f3c. Further down a list, so is a single word such as "member".
  if (/\d/.test(line)) return false;
  const cells = line.split(BETWEEN_CELLS);
  return ((index === 0 || cells.length > 1) && cells.some(isName)) || SURE_NAME.test(line);
}

/** Whether a text that starts with `lines` is a table. It throws if that cannot be told. */
function isTable(lines: string[]): boolean {
  const [first = ''] = lines;
  if (/^\s*\[\s*"/.test(lines.slice(0, 2).join('')))
    throw new Error("This is a JSON list of ids. Give one on each line, as `jq -r '.[]'` prints them.");
  if (/\0|^\s*(\[\s*(\{|$)|\{\s*("|$))/.test(first) || lines.slice(0, limits.importTitleRows).some(isHeader))
    return true;
  const divided = lines.filter((line) => /[,;\t]/.test(line) && !QUOTED.test(line));
  // A title or a footer may stand beside the rows.
  if (divided.length > 0 && divided.length >= 0.75 * lines.length)
    throw new Error(
      `Lines such as ${quote(divided[0])} could be ids, or rows of several columns under no known header. Choose the column with --user-column, by name or number, or give --plain if each line is one id.`,
    );
  // A program that writes CSV quotes all text, or else the cells that need it.
  const quoted = lines.filter((line) => QUOTED.test(line));
  const quotesAll = lines.every((line) => QUOTED.test(line) || /^\d+$/.test(line));
  return quoted.some((line) => quotesAll || /[,;"]/.test(line.slice(1, -1)));
}

async function* usersOfList(text: Bytes): AsyncGenerator<string> {
  let number = 0;
  for await (const line of createInterface({ input: Readable.from(allOf(text)), crlfDelay: Infinity })) {
    number++;
    if (line.trim() === '') continue;
    const problem = userProblem(line);
    if (problem) throw new Error(`The user on line ${number} ${problem} ${AGAIN}`);
    yield line;
  }
}

async function* usersOfTable(table: Table, given: string | undefined): AsyncGenerator<string> {
  const top = topOf(table);
  const header =
    top.find((row) => row.line === 0 || hasName(row, given, USER_NAMES)) ??
    top.find((row) => hasName(row, given, [OTHER_NAMES]));
  const sample = sampleUnder(table, header);
  const width = (header ?? top[0])?.cells.length ?? 0;
  const users = usersIn(!header && width === 1 && !given ? columnAt(sample, 0) : userColumn(sample, given));
  const isTotal = totalsTest(table, sample, users.column?.at);
  if (header) tell(`The users are read from under the header ${quote(users.understood.userColumn)}.`);
  let filtered = 0;
  for await (const rows of table.rows) {
    for (const row of rows) {
      if (row.line <= sample.headerLine || isBlank(row) || repeatsHeader(sample, row)) continue;
      if (row.isFiltered) {
        filtered++;
        continue;
      }
      if (isTotal(row)) {
        tell(`At ${table.unit} ${row.line}, a row of totals is left out.`);
        continue;
      }
      const user = users.idIn(row.cells);
      // A footer has too few cells, and an id with a comma but no quotes too many.
      const fits = table.isTyped || (row.cells.length >= Math.min(width, 2) && !row.cells.slice(width).some(Boolean));
      const problem = row.problem ?? (fits ? users.problemOf(user, row.cells) : MISFIT);
      if (problem) throw new Error(`At ${table.unit} ${row.line}: ${problem} ${AGAIN}`);
      yield user;
    }
  }
  if (filtered > 0) tell(`Left out ${counted(filtered, 'row')} that the sheet's filter hides.`);
}

/** Runs `work` on the users of `input`, which are read as it asks for them. */
export function withPipedUsers<Result>(
  input: AsyncIterable<Uint8Array>,
  { userColumn, encoding, plain }: PipedOptions,
  work: (users: AsyncIterable<string>) => Promise<Result>,
): Promise<Result> {
  const asTable = (bytes: Bytes, delimiter?: string): Promise<Result> =>
    withTable(allOf(bytes), { encoding, delimiter }, (table) => work(usersOfTable(table, userColumn)));
  return withBytes(input, async (bytes) => {
    if (NOT_TEXT.test(bytes.start.toString('hex', 0, 4))) return asTable(bytes);
    const text = inUtf8(bytes, encoding);
    const lines = String(text.start)
      .split(/[\r\n]+/)
      .filter((line) => line.trim() !== '');
    if (plain || !(userColumn || isTable(lines))) return work(usersOfList(text));
    // A single column has no delimiter to find, and its ids may have spaces.
    const header = lines.slice(0, limits.importTitleRows).find(isHeader);
    const isOneColumn = header
      ? isName(header)
      : lines.slice(0, limits.importTitleRows).some((line) => QUOTED.test(line));
    return asTable(bytes, isOneColumn ? ',' : undefined);
  }).catch((error) => {
    // Bad input is a failure and not wrong usage, and the importer's first words do not hold here.
    if (!(error instanceof DaybitError && error.code === 'invalid_input')) throw error;
    const cause = error.message.replace('Nothing was imported, because', 'Cannot read the users, because');
    throw new Error(`${cause} ${AGAIN}`);
  });
}
