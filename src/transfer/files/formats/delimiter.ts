// Works out what separates the cells of a CSV file. Papa Parse does the guessing, because the `delimiter_auto` option of
// csv-parse throws on text outside ASCII, and cannot answer "none", which is how space-aligned text is recognised.
import Papa from 'papaparse';
import { limits } from '../../../plumbing/limits.js';

/** The delimiters that are found without `--delimiter`, with their names for the summary. */
export const DELIMITERS: Record<string, string> = { ',': 'comma', ';': 'semicolon', '\t': 'tab', '|': 'bar' };

const QUOTED_CELL = /(?<=^|[,;\t| ])(?:"[^"]*")+/g;

/** The delimiter of a file that starts with `lines`. */
export function findDelimiter(lines: string[]): string | undefined {
  // Excel lets a first line such as `sep=;` name it.
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  if (declared) return declared;
  // A line with an open quote is only part of a row, and a short file's last line may be a footer.
  const rows = lines.filter((text) => text.split('"').length % 2 === 1).map((text) => text.replace(QUOTED_CELL, ''));
  if (rows.length > 2) rows.pop();
  // Titles above the table have no delimiters and spoil the guess, so it is tried further down until they are left behind.
  for (let start = 0; start < Math.min(limits.importTitleRows, rows.length); start++) {
    const options = { delimitersToGuess: Object.keys(DELIMITERS), newline: '\n', preview: 1 } as const;
    const { errors, meta } = Papa.parse(rows.slice(start).join('\n'), options);
    if (!errors.some(({ type }) => type === 'Delimiter')) return meta.delimiter;
  }
  return undefined;
}
