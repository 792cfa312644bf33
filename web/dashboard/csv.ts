import { stringify } from 'csv-stringify/browser/esm/sync';

export type Rows = (string | number | boolean | null | undefined)[][];

/** Text that starts like a formula, or has a space at either end. A negative number is neither. */
const QUOTED = /^[=+@\t ]|^-(?![\d.]+$)| $/;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. The byte-order mark tells Excel that it is UTF-8. */
export function downloadCsv(name: string, rows: Rows): void {
  const text = stringify(rows, {
    bom: true,
    record_delimiter: 'windows',
    quote_record_delimiter: true,
    escape_formulas: true,
    quoted_match: QUOTED,
    cast: { boolean: String },
  });
  const file = new Blob([text], { type: 'text/csv' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
