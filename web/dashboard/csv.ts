import { stringify } from 'csv-stringify/browser/esm/sync';
import { textStaysText } from '../../src/plumbing/csv-cells.js';

export type Rows = (string | number | boolean | null | undefined)[][];

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. The byte-order mark tells Excel that it is UTF-8. */
export function downloadCsv(name: string, rows: Rows): void {
  const text = stringify(rows, {
    bom: true,
    record_delimiter: 'windows',
    quote_record_delimiter: true,
    ...textStaysText,
  });
  const file = new Blob([text], { type: 'text/csv' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
