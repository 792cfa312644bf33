// Works out what separates the cells of a CSV file. The `delimiter_auto` option of csv-parse does not serve here: it
// throws on text outside ASCII, and cannot answer "none", which is how space-aligned text is recognised.

/** The delimiters that are found without `--delimiter`, with their names for the summary. */
export const DELIMITERS: Record<string, string> = { ',': 'comma', ';': 'semicolon', '\t': 'tab', '|': 'bar' };

const LINES_COMPARED = 10;
const QUOTED_CELL = /(?<=^|[,;\t| ])(?:"[^"]*")+/g;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/**
 * Of the delimiters that give two cells a line on average, the one whose number of cells changes least from line to
 * line. In a tie, the one that gives more cells.
 */
function steadiestDelimiter(lines: string[]): string | undefined {
  const unquoted = lines.map((text) => text.replace(QUOTED_CELL, ''));
  const candidates = Object.keys(DELIMITERS).map((delimiter) => {
    const widths = unquoted.map((text) => text.split(delimiter).length);
    const changes = widths.map((width, index) => Math.abs(width - (widths[index - 1] ?? width)));
    return { delimiter, cells: sum(widths), change: sum(changes) };
  });
  return candidates
    .filter(({ cells }) => cells >= 2 * lines.length)
    .sort((a, b) => a.change - b.change || b.cells - a.cells)[0]?.delimiter;
}

/** The delimiter of a file that starts with `lines`, of which up to `titleRows` may be titles above the table. */
export function findDelimiter(lines: string[], titleRows: number): string | undefined {
  // Excel's way to name it: a first line such as `sep=;`.
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  if (declared) return declared;
  // A line with an open quote is only part of a row, and a short file's last line may be a footer.
  const rows = lines.filter((text) => text.split('"').length % 2 === 1);
  if (rows.length > 2) rows.pop();
  // Titles have no delimiters and pull the average down, so look further down until they are left behind.
  for (let start = 0; start < Math.min(titleRows, rows.length); start++) {
    const delimiter = steadiestDelimiter(rows.slice(start, start + LINES_COMPARED));
    if (delimiter) return delimiter;
  }
  return undefined;
}
