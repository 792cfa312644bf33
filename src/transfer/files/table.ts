// A file of any format as rows of cells.
import { limits } from '../../plumbing/limits.js';

export interface Row {
  /** Where the row starts: its line, its row in a sheet, or its place in a JSON array. */
  line: number;
  /** A sheet's empty cells are holes in this list. */
  cells: string[];
  /** Why the row could not be split. */
  problem?: string;
  /** Whether a workbook's filter hides the row. It is then left out and counted, unless `--all-rows` is given. */
  isFiltered?: boolean;
}

/** The columns of JSON, to which any row can add. */
export interface JsonKeys {
  names: string[];
  /** The first column that lies inside a nested object. */
  nestedFrom: number;
  /** Gives a column to a key that no row has had so far. */
  expect(name: string): number;
  /** Called after the last row. */
  refuseUnseen(): void;
}

export interface Table {
  /** The lines of the summary, such as `{ format: 'JSON Lines' }`. */
  understood: Record<string, string>;
  /** What messages call a row's `line`. */
  unit: 'line' | 'row' | 'item';
  /** Whether the format keeps text apart from numbers and formulas, so that an export puts no apostrophe before an id. */
  isTyped: boolean;
  /** Whether a workbook's serial numbers count days from 1904. */
  countsFrom1904?: boolean;
  keys?: JsonKeys;
  /** The first rows, titles and header included. */
  sample: Row[];
  /** All rows, from the first. Can be read once. */
  rows: AsyncIterable<Row[]>;
}

/** The cell of a formula that no spreadsheet has worked out, as in a workbook that a program wrote. It is not empty. */
export const UNSAVED_FORMULA = '(a formula without a saved value)';

/** The rows from which a file's columns are worked out. */
export const SAMPLE_ROWS = 1000;
/** A batch holds the rows of one chunk of the input, so this bounds the memory of a sample whose rows are very long. */
const SAMPLE_BATCHES = 64;

/** A row without content: empty cells, or the rule under a header. */
export function isBlank({ cells }: Row): boolean {
  return cells.every((cell) => /^[-+=:|\s]*$/.test(cell));
}

/** The first rows that have content, among which the header must be. */
export function topOf({ sample }: Table): Row[] {
  return sample.slice(0, limits.importTitleRows + 1).filter((row) => !isBlank(row));
}

/** Reads ahead for a sample. `all` gives every item, those of the sample too. */
export async function withSample<Item>(
  batches: AsyncGenerator<Item[]>,
): Promise<{ sample: Item[]; all: AsyncGenerator<Item[]> }> {
  const first: Item[] = [];
  for (let read = 0; first.length < SAMPLE_ROWS && (read < SAMPLE_BATCHES || first.length < 2); read++) {
    const next = await batches.next();
    if (next.done) break;
    for (const item of next.value) first.push(item);
  }
  async function* all(): AsyncGenerator<Item[]> {
    yield first;
    yield* batches;
  }
  return { sample: first.slice(0, SAMPLE_ROWS), all: all() };
}
