import Papa from 'papaparse';

export type Rows = (string | number | boolean | null)[][];

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. The byte-order mark tells Excel that it is UTF-8. */
export function downloadCsv(name: string, rows: Rows): void {
  const file = new Blob(['\ufeff', Papa.unparse(rows, { escapeFormulae: true }), '\r\n'], { type: 'text/csv' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
