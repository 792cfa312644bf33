// Rows as an .xlsx workbook of one sheet, written as a stream.
import { writeXlsxStream } from 'hucre/xlsx';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';

type Rows = Iterable<readonly unknown[]> | AsyncIterable<readonly unknown[]>;
type Cell = string | number | boolean | null;

/** What hucre does not escape, though it must be: text that would be read as an escape, and two characters that XML forbids. */
const UNESCAPED = /_(?=x[\dA-Fa-f]{4})|[\ufffe\uffff]/g;

/** Text stays text, so no id is rounded and no cell is a formula. */
function cellOf(value: unknown): Cell {
  if (value === null || value === undefined) return null;
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.replace(UNESCAPED, (character) => `_x${character.charCodeAt(0).toString(16).padStart(4, '0')}_`);
}

async function* cellsOf(rows: Rows): AsyncGenerator<Cell[]> {
  let count = 0;
  for await (const row of rows) {
    if (++count > limits.sheetRows)
      throw invalid(`A sheet holds ${limits.sheetRows} rows, and there are more. Use CSV or JSON Lines.`);
    yield row.map(cellOf);
  }
}

/** The first row is the header. */
export async function* workbookOf(sheetName: string, rows: Rows): AsyncGenerator<Uint8Array> {
  yield* writeXlsxStream(cellsOf(rows), { name: sheetName, freezePane: { rows: 1 } });
}
