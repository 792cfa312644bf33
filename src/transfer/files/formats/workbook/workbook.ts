// An .xlsx workbook as a table: finds its parts, and chooses the sheet.
//
// Libraries read the ZIP and the XML, and the few elements that hold values are read here. The row stream of hucre, which
// writes Daybit's workbooks, does not serve: it gives the id 007 as 7, gives a formula without a saved value as an empty
// cell, and takes a gigabyte of memory for a million rows.
import { posix } from 'node:path';
import { invalid, quote } from '../../../../plumbing/errors.js';
import { TemporaryFile } from '../../../temporary-file.js';
import { type Row, type Table, withSample } from '../../table.js';
import { type Archive, openArchive, unreadable } from './archive.js';
import { readFormats } from './numbers.js';
import { type Lookups, readSharedTexts, rowsOf } from './sheet.js';
import { isTrue } from './xml.js';

interface Link {
  id: string | undefined;
  /** Such as `worksheet` or `styles`. */
  kind: string;
  path: string;
}

interface Sheet {
  name: string;
  path: string;
  isHidden: boolean;
}

/** The other parts to which a part refers. For the part '', those to which the archive itself refers. */
async function linksOf(archive: Archive, part: string): Promise<Link[]> {
  const folder = posix.dirname(part);
  const links: Link[] = [];
  await archive.read(posix.join(folder, '_rels', `${posix.basename(part)}.rels`), {
    open(name, { Id: id, Type = '', Target = '' }) {
      const path = posix.resolve('/', folder, Target).slice(1);
      if (name === 'Relationship') links.push({ id, kind: posix.basename(Type), path });
    },
  });
  return links;
}

async function readWorkbook(archive: Archive): Promise<{ sheets: Sheet[]; lookups: Lookups }> {
  const main = (await linksOf(archive, '')).find(({ kind }) => kind === 'officeDocument')?.path;
  if (!main?.endsWith('.xml')) throw unreadable('it has no workbook in XML');
  const links = await linksOf(archive, main);
  const sheetPaths = new Map(links.filter(({ kind }) => kind === 'worksheet').map(({ id, path }) => [id, path]));
  const sheets: Sheet[] = [];
  let countsFrom1904 = false;
  await archive.read(main, {
    open(element, { name = '', state = 'visible', date1904, ...others }) {
      if (element === 'workbookPr') countsFrom1904 ||= isTrue(date1904);
      const id = Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1];
      const path = element === 'sheet' && sheetPaths.get(id);
      if (path) sheets.push({ name, path, isHidden: state !== 'visible' });
    },
  });
  if (sheets.length === 0) throw unreadable('it has no sheet');
  const [textsAt, stylesAt] = ['sharedStrings', 'styles'].map((kind) => links.find((link) => link.kind === kind)?.path);
  const texts = textsAt ? await readSharedTexts(archive, textsAt) : () => undefined;
  const formats = stylesAt ? await readFormats(archive, stylesAt) : [];
  return { sheets, lookups: { texts, formats, countsFrom1904 } };
}

function sheetError(cause: string, sheets: Sheet[]): Error {
  const names = sheets.slice(0, 30).map(({ name }) => quote(name));
  return invalid(`Nothing was imported, because ${cause}. Choose one with --sheet: ${names.join(', ')}.`);
}

function givenSheet(sheets: Sheet[], given: string): Sheet {
  const sheet =
    sheets.find(({ name }) => name.trim().toLowerCase() === given.trim().toLowerCase()) ??
    (/^\d+$/.test(given) ? sheets[Number(given) - 1] : undefined);
  if (!sheet) throw sheetError(`the workbook has no sheet ${quote(given)}`, sheets);
  return sheet;
}

/** The only visible sheet with data. A sheet with a single column of words is taken for notes, unless it is all there is. */
async function onlySheet(archive: Archive, sheets: Sheet[], lookups: Lookups): Promise<Sheet> {
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  const [filled, tables]: [Sheet[], Sheet[]] = [[], []];
  for (const sheet of visible.length > 1 ? visible : []) {
    const rows = rowsOf(archive, sheet.path, lookups);
    const { sample } = await withSample(rows).finally(() => rows.return(undefined));
    if (sample.length > 0) filled.push(sheet);
    if (sample.slice(1).some(({ cells }) => cells.some((cell) => /^\W*\d/.test(cell)) || cells.length > 1))
      tables.push(sheet);
  }
  const likely = tables.length > 0 ? tables : filled;
  if (likely.length > 1) throw sheetError('several sheets have data', likely);
  return likely[0] ?? visible[0] ?? (sheets[0] as Sheet);
}

export async function withWorkbook<Result>(
  chunks: AsyncIterable<Uint8Array>,
  given: string | undefined,
  work: (table: Table) => Promise<Result>,
): Promise<Result> {
  const file = new TemporaryFile();
  let rows: AsyncGenerator<Row[]> | undefined;
  try {
    const archive = await openArchive(chunks, file);
    const { sheets, lookups } = await readWorkbook(archive);
    const { name, path } = given === undefined ? await onlySheet(archive, sheets, lookups) : givenSheet(sheets, given);
    const understood: Table['understood'] = { format: 'workbook', sheet: name };
    let hidden = 0;
    lookups.onHidden = () => Object.assign(understood, { hiddenRowsRead: String(++hidden) });
    rows = rowsOf(archive, path, lookups);
    const { sample, all } = await withSample(rows);
    if (sample.length === 0) throw invalid(`The sheet ${quote(name)} is empty. Give one with a row for each user.`);
    const withoutHoles = sample.map((row) => ({ ...row, cells: Array.from(row.cells, (cell = '') => cell) }));
    const { countsFrom1904 } = lookups;
    return await work({ understood, countsFrom1904, unit: 'row', isTyped: true, sample: withoutHoles, rows: all });
  } finally {
    await rows?.return(undefined);
    file.close();
  }
}
