// A file of any format as rows of cells.
import { expecting } from '../../input/fields.js';
import { invalid } from '../../plumbing/errors.js';
import type { FileInput, FileOptions } from '../api.js';
import { textField } from '../run-import.js';
import { type Bytes, notText, withBytes } from './bytes.js';
import { DELIMITERS, findDelimiter } from './delimiter.js';
import { alignedText, jsonLines, type Splitter } from './line-formats.js';
import { cellsOf, type Row, recordsOf, WHOLE_LINES } from './records.js';

export const fileFields = {
  userColumn: textField.optional(),
  encoding: textField.optional(),
  delimiter: textField.max(8, expecting('a character such as ;')).optional(),
};

const SAMPLE_LINES = 1000;
/** Rows that may stand above the header. */
export const TITLE_ROWS = 50;

export interface Table {
  format: string;
  /** The first rows, titles and header included. */
  sample: Row[];
  /** Can be called once. */
  rowsAfter(line: number): AsyncIterable<Row[]>;
}

/** Without an encoding, the parser has put U+FFFD for the bytes that it could not decode. */
function checkText(rows: Row[], { encoding }: FileOptions): Row[] {
  for (const { line, cells } of encoding === undefined ? rows : []) {
    for (const cell of cells) if (cell.includes('\uFFFD')) throw notText(undefined, ` (line ${line})`);
  }
  return rows;
}

async function firstLines({ head, isWhole }: Bytes): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const batch of recordsOf([head], WHOLE_LINES)) rows.push(...batch.slice(0, SAMPLE_LINES + 1));
  // The last line may be cut short.
  if (!isWhole && rows.length > 1) rows.pop();
  return rows.filter(({ cells }) => cells.join('').trim() !== '');
}

async function tableOf(bytes: Bytes, options: FileOptions): Promise<Table> {
  const first = checkText(await firstLines(bytes), options);
  const lines = first.map(({ cells }) => cells.join(WHOLE_LINES.delimiter));
  if (lines.length === 0) throw invalid('The file is empty. Give one with a row for each user.');
  if (lines[0]?.includes('\0')) throw notText(options.encoding);
  if (/^\s*(\[\s*(\{|$)|\{\s*$)/.test(lines[0] as string))
    throw invalid("This is a JSON document. Give JSON Lines, with one object on each line: jq -c '.[]' makes them.");

  const byLine = (format: string, split: Splitter, header: Row[] = []): Table => {
    const splitRow = ({ line, cells }: Row): Row => split(line, cells.join(WHOLE_LINES.delimiter));
    return {
      format,
      sample: [...header, ...first.map(splitRow)],
      async *rowsAfter(line) {
        for await (const rows of recordsOf(bytes.all, { ...WHOLE_LINES, from_line: line + 1 }))
          yield checkText(rows, options).map(splitRow);
      },
    };
  };
  if (lines.slice(0, 2).some((text) => /^\s*\{\s*".*\}\s*$/s.test(text)) && options.delimiter === undefined) {
    const { header, split } = jsonLines(lines);
    return byLine('JSON Lines', split, [{ line: 0, cells: header }]);
  }
  const delimiter = options.delimiter ?? findDelimiter(lines, TITLE_ROWS);
  if (delimiter === undefined || delimiter === ' ') return byLine('space-aligned', alignedText(lines));

  return {
    format: `${DELIMITERS[delimiter] ?? JSON.stringify(delimiter)}-separated`,
    // Line by line, since the sample can end inside a quoted cell.
    sample: first.map(({ line }, index) => ({ line, cells: cellsOf(lines[index] as string, delimiter) })),
    async *rowsAfter(line) {
      for await (const rows of recordsOf(bytes.all, { delimiter, trim: true, from_line: line + 1 }))
        yield checkText(rows, options);
    },
  };
}

export function withTable<Result>(
  input: FileInput,
  options: FileOptions,
  work: (table: Table) => Promise<Result>,
): Promise<Result> {
  return withBytes(input, options.encoding, async (bytes) => work(await tableOf(bytes, options)));
}

/** A row without content: empty cells, or the rule under a header. */
export function isBlank({ cells }: Row): boolean {
  return cells.every((cell) => /^[-+=:|\s]*$/.test(cell));
}
