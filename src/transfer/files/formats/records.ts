// Splits text into rows of cells, with csv-parse.
import { promisify } from 'node:util';
import { CsvError, type Options, Parser } from 'csv-parse';
import { invalid } from '../../../plumbing/errors.js';
import { limits } from '../../../plumbing/limits.js';
import type { Row } from '../table.js';

/** A control character that text files do not use, so that with it as the delimiter each line is one cell. */
const NO_DELIMITER = '\x1f';

function explain(error: unknown, afterLine: number): unknown {
  if (!(error instanceof CsvError)) return error;
  const cause =
    error.code === 'CSV_MAX_RECORD_SIZE'
      ? 'is longer than 1 MiB, or has a quote that is never closed'
      : 'has a quote that is never closed, or text after a closing quote';
  return invalid(`Nothing was imported, because the row from line ${afterLine + 1} on ${cause}. Correct the row.`);
}

function countIn(cells: string[], pattern: RegExp): number {
  return cells.reduce((count, cell) => count + (cell.match(pattern)?.length ?? 0), 0);
}

/** The rows that are not empty, a batch for each chunk. */
export async function* recordsOf(chunks: AsyncIterable<Uint8Array>, options: Options): AsyncGenerator<Row[]> {
  const parser = new Parser({
    bom: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    skip_empty_lines: true,
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: limits.importRowBytes,
    ...options,
  });
  let rows: Row[] = [];
  let [lastLine, bytesInRow] = [0, 0];
  // The parser counts a CR LF inside quotes as two lines.
  let countedTwice = 0;
  // Messages need each row's line number. The parser's `info` option would make an object for every row, and reading the
  // parser as a stream would make a promise for each. Taking the rows as it pushes them needs neither.
  parser.push = (cells: string[] | null): boolean => {
    if (cells === null) return true;
    const mayHaveBreaks = parser.info.lines - countedTwice > lastLine + 1;
    if (mayHaveBreaks) countedTwice += countIn(cells, /\r\n/g);
    lastLine = parser.info.lines - countedTwice;
    bytesInRow = 0;
    rows.push({ line: mayHaveBreaks ? lastLine - countIn(cells, /\r\n?|\n/g) : lastLine, cells });
    return true;
  };
  // A failure also reaches the callback of the write, or of the end.
  parser.on('error', () => {});
  try {
    for await (const chunk of chunks) {
      // The parser's own limit counts text alone, so a row of nothing but delimiters would grow without end.
      if (bytesInRow > 4 * limits.importRowBytes) throw new CsvError('CSV_MAX_RECORD_SIZE', '');
      bytesInRow += chunk.length;
      await new Promise((resolve, reject) => parser.write(chunk, (error) => (error ? reject(error) : resolve(null))));
      yield rows;
      rows = [];
    }
    await promisify(parser.end.bind(parser))();
    yield rows;
  } catch (error) {
    throw explain(error, lastLine);
  } finally {
    parser.destroy();
  }
}

/** For formats other than CSV: the lines that are not empty, each made into a row by `rowOf`. */
export async function* linesOf<Item>(
  chunks: AsyncIterable<Uint8Array>,
  rowOf: (line: number, text: string) => Item,
): AsyncGenerator<Item[]> {
  for await (const rows of recordsOf(chunks, { delimiter: NO_DELIMITER, quote: false }))
    yield rows.map(({ line, cells }) => rowOf(line, cells.join(NO_DELIMITER)));
}
