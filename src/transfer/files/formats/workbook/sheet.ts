// The rows of one sheet.
import { invalid } from '../../../../plumbing/errors.js';
import { limits } from '../../../../plumbing/limits.js';
import { type Row, UNSAVED_FORMULA } from '../../table.js';
import { type Archive, unreadable } from './archive.js';
import { type NumberFormat, numberText } from './numbers.js';
import { type Attributes, isTrue, type XmlReader } from './xml.js';

/** What the cells of every sheet refer to. */
export interface Lookups {
  texts(index: number): string | undefined;
  formats: (NumberFormat | undefined)[];
  countsFrom1904: boolean;
  /** Is told of each row that is hidden, though by no filter. */
  onHidden?(): void;
}

const COLUMNS = 2 ** 14;
/** The markup around a row's cells takes several times their size. */
const ROW_XML_BYTES = 8 * limits.importRowBytes;

/** A workbook has each text once, in a table. They are kept as bytes: a million strings would take several times the memory. */
export async function readSharedTexts(archive: Archive, path: string): Promise<Lookups['texts']> {
  // The system gives memory only to the pages that are written.
  const bytes = Buffer.allocUnsafeSlow(archive.entryAt(path, limits.workbookTextBytes).uncompressedSize);
  const ends = new Uint32Array(Math.ceil(bytes.length / '<si/>'.length) + 1);
  let count = 0;
  function cell(text: string): void {
    const start = ends[count++] as number;
    ends[count] = start + bytes.write(text, start);
  }
  await archive.read(path, { cell }, limits.workbookTextBytes);
  return (index) => (index >= 0 && index < count ? bytes.toString('utf8', ends[index], ends[index + 1]) : undefined);
}

/** 0 for A7, 26 for AA7. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

/** A formula's cell holds the value that was last worked out. */
function cellOf(stored: string, { t: type = 'n', s: style = '0', r }: Attributes, lookups: Lookups): string {
  switch (stored === '' ? 'empty' : type) {
    case 'n':
      return numberText(stored, lookups.formats[Number(style)], lookups.countsFrom1904);
    case 's': {
      const text = lookups.texts(Number(stored));
      if (text === undefined) throw unreadable(`the text of cell ${r} is missing`);
      return text;
    }
    case 'b':
      return isTrue(stored) ? 'TRUE' : 'FALSE';
    case 'd':
      // Some writers add Z, though a sheet's times have no zone.
      return stored.replace(/(T00:00:00(\.0+)?)?Z?$/, '');
    case 'e':
      // The brackets tell it from the same text, which is a good id in an export.
      return `(#${stored.replace(/^#/, '')})`;
    default:
      return stored;
  }
}

/** The rows that are not empty, a batch for each chunk. */
export async function* rowsOf(archive: Archive, path: string, lookups: Lookups): AsyncGenerator<Row[]> {
  let rows: Row[] = [];
  let row: Row = { line: 0, cells: [] };
  let cell: Attributes = {};
  let [column, bytesInRow, textInRow] = [-1, 0, 0];
  let [isFormula, hasFilter, isHidden] = [false, false, false];
  const reader: XmlReader = {
    open(name, attributes) {
      if (name === 'row') {
        row = { line: Number(attributes.r ?? row.line + 1), cells: [] };
        column = -1;
        textInRow = 0;
        isHidden = isTrue(attributes.hidden);
        if (isHidden && hasFilter) row.isFiltered = true;
      } else if (name === 'c') {
        cell = attributes;
        isFormula = false;
        column = cell.r === undefined ? column + 1 : columnOf(cell.r);
        if (column < 0 || column >= COLUMNS) throw unreadable(`row ${row.line} has a cell outside the sheet`);
      } else if (name === 'f') isFormula = true;
      else if (name === 'sheetPr') hasFilter = isTrue(attributes.filterMode);
    },
    cell(stored) {
      const value = cellOf(stored, cell, lookups);
      if (value !== '') row.cells[column] = value;
      // A formula whose value is empty text has the type str.
      else if (isFormula && cell.t !== 'str') row.cells[column] = UNSAVED_FORMULA;
      textInRow += value.length;
      if (textInRow > limits.importRowBytes) throw tooLong(row.line);
    },
    close(name) {
      if (name === 'row') {
        if (row.cells.some((value) => value !== UNSAVED_FORMULA)) rows.push(row);
        if (isHidden && !hasFilter && rows.at(-1) === row) lookups.onHidden?.();
        bytesInRow = 0;
      } else if (name === 'sheetData') {
        // What follows the rows, such as a list of links, may have any length.
        bytesInRow = Number.NEGATIVE_INFINITY;
      }
    },
  };
  for await (const bytes of archive.stream(path, reader, limits.workbookBytes)) {
    bytesInRow += bytes;
    if (bytesInRow > ROW_XML_BYTES) throw tooLong(row.line);
    yield rows;
    rows = [];
  }
}

function tooLong(line: number): Error {
  return invalid(`Nothing was imported, because row ${line} of the sheet is longer than 1 MiB. Shorten it.`);
}
