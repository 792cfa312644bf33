// Workbooks made from their XML, so that a test decides how each cell is stored.
import { crc32, deflateRawSync } from 'node:zlib';

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

/** `statedSizes` puts other sizes in the directory than some parts have. */
export function zip(parts, statedSizes = {}) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of Object.entries(parts)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(text)];
    const packed = deflateRawSync(bytes, { level: 1 });
    const size = statedSizes[path] ?? bytes.length;
    const shared = fields([4, 20], [2, 8], [4, 0], [4, crc32(bytes)], [4, packed.length], [4, size], [4, name.length]);
    files.push(Buffer.concat([fields([4, 0x04034b50]), shared, name, packed]));
    directory.push(
      Buffer.concat([fields([4, 0x02014b50], [2, 20]), shared, Buffer.alloc(10), fields([4, offset]), name]),
    );
    offset += files.at(-1).length;
  }
  const [list, count] = [Buffer.concat(directory), files.length];
  const end = fields([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, list.length], [4, offset], [2, 0]);
  return Buffer.concat([...files, list, end]);
}

/** The numbers of the styles in every workbook. */
export const STYLES = { date: 1, chineseDate: 2, dateTime: 3, time: 4, zeros: 5, daysLabel: 6 };
const STYLES_XML = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-804]yyyy/m/d\\ h:mm;@"/>
  <numFmt numFmtId="165" formatCode="000"/><numFmt numFmtId="166" formatCode="[Red]0 &quot;days&quot;"/></numFmts>
  <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs>${[0, 14, 31, 164, 20, 165, 166].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`;

const links = (list) =>
  `<Relationships>${list.map(([kind, target], id) => `<Relationship Id="r${id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}" Target="${target}"/>`).join('')}</Relationships>`;

/**
 * The parts of a workbook, in Excel's order. `sheets` has rows by name, and a name that starts with a dot is hidden. A
 * cell is text, a number, [number, style], null, or { xml }.
 */
export function workbookParts(sheets, { date1904 = false } = {}) {
  const texts = new Map();
  function cellXml(cell, reference) {
    if (cell === null) return '';
    if (cell.xml) return cell.xml;
    if (typeof cell !== 'string') return `<c r="${reference}" s="${cell[1] ?? 0}"><v>${cell[0] ?? cell}</v></c>`;
    if (!texts.has(cell)) texts.set(cell, texts.size);
    return `<c r="${reference}" t="s"><v>${texts.get(cell)}</v></c>`;
  }
  const rowXml = (cells, row) =>
    `<row r="${row + 1}">${cells.map((cell, column) => cellXml(cell, String.fromCharCode(65 + column) + (row + 1))).join('')}</row>`;
  const names = Object.keys(sheets);
  const listed = names.map(
    (name, id) => `<sheet name="${name}" r:id="r${id}"${name[0] === '.' ? ' state="hidden"' : ''}/>`,
  );
  const parts = {
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook><workbookPr date1904="${+date1904}"/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links([
      ...names.map((_, id) => ['worksheet', `worksheets/sheet${id + 1}.xml`]),
      ['styles', '/xl/styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ]),
    'xl/styles.xml': STYLES_XML,
  };
  for (const [id, name] of names.entries())
    parts[`xl/worksheets/sheet${id + 1}.xml`] =
      `<worksheet><sheetData>${sheets[name].map(rowXml).join('')}</sheetData></worksheet>`;
  parts['xl/sharedStrings.xml'] = `<sst>${[...texts.keys()].map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`;
  return parts;
}

export const workbook = (sheets, options) => zip(workbookParts(sheets, options));

/** A workbook of one sheet, whose filter hides the row with this number. */
export function filteredWorkbook(rows, hidden) {
  const [parts, sheet] = [workbookParts({ a: rows }), 'xl/worksheets/sheet1.xml'];
  const xml = parts[sheet].replace(`<row r="${hidden}"`, '$& hidden="1"');
  return zip({ ...parts, [sheet]: xml.replace('<sheetData>', '<sheetPr filterMode="1"/>$&') });
}
