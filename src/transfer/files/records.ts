// Splits text into rows of cells, with csv-parse.
import { finished } from 'node:stream/promises';
import { CsvError, type Options, Parser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { invalid } from '../../plumbing/errors.js';

export interface Row {
  line: number;
  cells: string[];
  /** Why the line could not be split. */
  problem?: string;
}

const ROW_BYTES = 1024 * 1024;

/** Options under which each line is one cell. */
export const WHOLE_LINES = { delimiter: '\x1f', quote: false } satisfies Options;

function explain(error: unknown, afterLine: number): unknown {
  if (!(error instanceof CsvError)) return error;
  const cause =
    error.code === 'CSV_MAX_RECORD_SIZE'
      ? 'is longer than 1 MiB, or has a quote that is never closed'
      : 'has a quote that is never closed, or text after a closing quote';
  return invalid(`Nothing was imported, because the row from line ${afterLine + 1} on ${cause}. Correct the row.`);
}

/** The cells of one line, read without its neighbours. It never fails: `recordsOf` reports what is wrong with a row. */
export function cellsOf(line: string, delimiter: string): string[] {
  // Starting a parser for each line of a sample costs about 12 ms a file, so lines that need none are simply split.
  const pieces = line.split(delimiter).map((piece) => piece.replace(/^"([^"]*)"$/, '$1'));
  if (!pieces.some((piece) => piece.includes('"'))) return pieces;
  // A quoted cell can go on in the next line, so the second try closes it.
  for (const text of [line, `${line}"`]) {
    try {
      return parse(text, { delimiter, record_delimiter: '\n', relax_quotes: true, trim: true })[0] ?? [];
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
    }
  }
  return pieces;
}

/** The rows that are not empty, a batch for each chunk. */
export async function* recordsOf(
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  options: Options,
): AsyncGenerator<Row[]> {
  const parser = new Parser({
    bom: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    skip_empty_lines: true,
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: ROW_BYTES,
    ...options,
  });
  let rows: Row[] = [];
  let [lastLine, bytesInRow] = [0, 0];
  // Messages need each row's line number. The parser's `info` option would make an object for every row, and reading
  // it as a stream a promise. Taking the rows as it pushes them needs neither.
  parser.push = (cells: string[] | null): boolean => {
    if (cells === null) return true;
    [lastLine, bytesInRow] = [parser.info.lines, 0];
    rows.push({ line: lastLine, cells });
    return true;
  };
  const ended = finished(parser, { readable: false });
  // Its failure is raised where it is awaited.
  ended.catch(() => {});
  try {
    for await (const chunk of chunks) {
      // The parser's own limit counts text alone, so a row of nothing but delimiters would grow without end.
      if (bytesInRow > 4 * ROW_BYTES) throw new CsvError('CSV_MAX_RECORD_SIZE', '');
      bytesInRow += chunk.length;
      await new Promise((resolve, reject) => parser.write(chunk, (error) => (error ? reject(error) : resolve(null))));
      yield rows;
      rows = [];
    }
    parser.end();
    await ended;
    yield rows;
  } catch (error) {
    throw explain(error, lastLine);
  } finally {
    parser.destroy();
  }
}
