// A text file as a table: JSON, CSV or space-aligned text.
import { invalid } from '../../../plumbing/errors.js';
import type { FileImport } from '../../options.js';
import { readWrittenDate } from '../../written-dates.js';
import { type Row, SAMPLE_ROWS, type Table, withSample } from '../table.js';
import { alignedText } from './aligned-text.js';
import { allOf, type Bytes } from './bytes.js';
import { DELIMITERS, findDelimiter } from './delimiter.js';
import { isJsonDocument, isJsonLines, jsonTable, parsedOrText } from './json.js';
import { itemsOf } from './json-array.js';
import { linesOf, recordsOf } from './records.js';

const COMMENT_ABOVE_JSON = /^((\/\/|\/\*|#|```).*[\r\n]+)+(\[\s*\{|\{\s*")/;

const unquoted = (text: string): string => text.trim().replace(/^"(.*)"$/, '$1');

async function tableOf(format: string, rows: AsyncGenerator<Row[]>): Promise<Table> {
  const { sample, all } = await withSample(rows);
  return { understood: { format }, unit: 'line', isTyped: false, sample, rows: all };
}

export async function textTable(bytes: Bytes, options: Pick<FileImport, 'delimiter' | 'user'>): Promise<Table> {
  const text = bytes.start.toString();
  // Unless the file ends here, the last line is cut short.
  const wholeLines = text.split(/[\r\n]+/).slice(0, bytes.isWhole ? undefined : -1);
  const lines = wholeLines.filter((line) => line.trim() !== '').slice(0, SAMPLE_ROWS);
  const start = text.slice(0, 1024);
  if (lines.length === 0 && bytes.isWhole) throw invalid('The file is empty. Give one with a row for each user.');
  if ((lines[0] ?? start).includes('\0'))
    throw invalid(
      'Nothing was imported, because the first line has a NUL character. Remove it, or if the file is in UTF-16, give --encoding utf-16le.',
    );
  if (/^\s*<(\?xml|!doctype|html|table)\b/i.test(start))
    throw invalid('This is HTML or XML, though a spreadsheet may open it. Save it from there as .xlsx or as CSV.');

  const chunks = allOf(bytes);
  if (options.delimiter === undefined && isJsonLines(lines)) {
    const items = linesOf(chunks, (line, text) => ({ line, value: parsedOrText(text) }));
    return jsonTable('JSON Lines', 'line', items);
  }
  if (COMMENT_ABOVE_JSON.test(start)) throw invalid('This JSON starts with a comment or a code fence. Remove it.');
  if (isJsonDocument(start)) return jsonTable('JSON array', 'item', itemsOf(chunks));
  // One person's file may be nothing but dates.
  const isDate = (text: string): boolean => readWrittenDate(unquoted(text)) !== null;
  if (options.user !== undefined && 2 * lines.filter(isDate).length >= lines.length) {
    const rows = linesOf(chunks, (line, text) => ({ line, cells: [unquoted(text)] }));
    return tableOf('one column', rows);
  }

  const delimiter = options.delimiter ?? findDelimiter(lines);
  if (delimiter === undefined || delimiter === ' ')
    return tableOf('space-aligned', linesOf(chunks, alignedText(lines)));
  const name = DELIMITERS[delimiter] ?? JSON.stringify(delimiter);
  return tableOf(`${name}-separated`, recordsOf(chunks, { delimiter, trim: true }));
}
