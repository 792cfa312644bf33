// A text file as a table: JSON, CSV or space-aligned text.
import type { Options } from 'csv-parse';
import { invalid } from '../../../plumbing/errors.js';
import { limits } from '../../../plumbing/limits.js';
import { readWrittenDate } from '../../written-dates.js';
import { type Row, SAMPLE_ROWS, type Table } from '../table.js';
import { alignedText } from './aligned-text.js';
import { allOf, type Bytes } from './bytes.js';
import { DELIMITERS, findDelimiter } from './delimiter.js';
import { isJsonDocument, isJsonLines, jsonColumns, parsedOrText } from './json.js';
import { recordsOf, WHOLE_LINES } from './records.js';

export interface TextOptions {
  encoding?: string;
  delimiter?: string;
  /** One person's file may be nothing but dates. */
  user?: unknown;
}

const PIECE_BYTES = 16 * 1024;
const COMMENT_ABOVE_JSON = /^((\/\/|\/\*|#|```).*[\r\n]+)+(\[\s*\{|\{\s*")/;

const textOf = ({ cells }: Row): string => cells.join(WHOLE_LINES.delimiter);
const unquoted = (text: string): string => text.trim().replace(/^"(.*)"$/, '$1');

async function firstRows({ head, isWhole }: Bytes, options: Options): Promise<Row[]> {
  const pieces = Array.from({ length: Math.ceil(head.length / PIECE_BYTES) }, (_, index) =>
    head.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES),
  );
  const rows: Row[] = [];
  let parsed = 0;
  for await (const batch of recordsOf(pieces, options)) {
    rows.push(...batch);
    // A batch after the last piece would hold a row that is cut short.
    if (rows.length >= SAMPLE_ROWS || (++parsed === pieces.length && !isWhole)) break;
  }
  return rows.slice(0, SAMPLE_ROWS).filter((row) => textOf(row).trim() !== '');
}

async function* splitLines(bytes: Bytes, split: (line: number, text: string) => Row): AsyncGenerator<Row[]> {
  for await (const rows of recordsOf(allOf(bytes), WHOLE_LINES)) yield rows.map((row) => split(row.line, textOf(row)));
}

export async function textTable(bytes: Bytes, options: TextOptions): Promise<Table> {
  const first = await firstRows(bytes, WHOLE_LINES);
  const lines = first.map(textOf);
  const start = bytes.head.toString('utf8', 0, 1024);
  if (lines.length === 0 && bytes.isWhole) throw invalid('The file is empty. Give one with a row for each user.');
  if ((lines[0] ?? start).includes('\0'))
    throw invalid(
      'Nothing was imported, because the first line has a NUL character. Remove it, or if the file is in UTF-16, give --encoding utf-16le.',
    );
  if (/^\s*<(\?xml|!doctype|html|table)\b/i.test(start))
    throw invalid('This is HTML or XML, though a spreadsheet may open it. Save it from there as .xlsx or as CSV.');

  const byLine = (format: string, split: (line: number, text: string) => Row): Table => ({
    understood: { format },
    unit: 'line',
    isTyped: false,
    sample: first.map((row) => split(row.line, textOf(row))),
    rows: splitLines(bytes, split),
  });
  if (options.delimiter === undefined && isJsonLines(lines)) {
    const { header, nestedFrom, rowOf } = jsonColumns(lines.map(parsedOrText));
    const table = byLine('JSON Lines', (line, text) => rowOf(line, parsedOrText(text)));
    return { ...table, isTyped: true, nestedFrom, sample: [header, ...table.sample] };
  }
  if (COMMENT_ABOVE_JSON.test(start)) throw invalid('This JSON starts with a comment or a code fence. Remove it.');
  if (isJsonDocument(start)) return (await import('./json-array.js')).jsonArrayTable(bytes);
  if (options.user !== undefined && 2 * lines.filter((text) => readWrittenDate(unquoted(text))).length >= lines.length)
    return byLine('one column', (line, text) => ({ line, cells: [unquoted(text)] }));

  const delimiter = options.delimiter ?? findDelimiter(lines, limits.importTitleRows);
  if (delimiter === undefined || delimiter === ' ') return byLine('space-aligned', alignedText(lines));
  return {
    understood: { format: `${DELIMITERS[delimiter] ?? JSON.stringify(delimiter)}-separated` },
    unit: 'line',
    isTyped: false,
    sample: await firstRows(bytes, { delimiter, trim: true }),
    rows: recordsOf(allOf(bytes), { delimiter, trim: true }),
  };
}
