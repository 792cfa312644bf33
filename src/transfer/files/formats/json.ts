// JSON objects as rows. A column is a key, or a path such as properties.time.

import { getOrAdd } from '../../../plumbing/collections.js';
import { invalid, quote } from '../../../plumbing/errors.js';
import { inexactNumber } from '../../id-cells.js';
import { readWrittenDate } from '../../written-dates.js';
import { type Row, type Table, withSample } from '../table.js';

type JsonObject = Record<string, unknown>;
export type JsonItem = { line: number; value: unknown };

const MOST_COLUMNS = 4000;
const DEEPEST_PATH = 8;

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return text;
  }
}

function cellOf(value: unknown): string {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER ? inexactNumber(value) : `${value}`;
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
}

/** Whether a line is an object such as {"total": 2, "data": [{…}, {…}]}, which holds the rows and is none itself. */
function wrapsRows(text: string): boolean {
  const value = parsedOrText(text);
  const hasDate = isObject(value) && Object.values(value).some((field) => readWrittenDate(cellOf(field)));
  return /:\s*\[\s*\{/.test(text) && !hasDate;
}

export function isJsonLines(lines: string[]): boolean {
  const [first = ''] = lines;
  if (/^\s*\[\s*(\{|$)|^\s*\{.*\[\s*$/.test(first) || (lines.length === 1 && wrapsRows(first))) return false;
  return lines.slice(0, 2).some((text) => /^\s*\{\s*".*\}\s*$/s.test(text));
}

export function isJsonDocument(start: string): boolean {
  return /^\s*(\[\s*[{[\]]|\{\s*")/.test(start);
}

/** The keys that were met at one path. */
type Branch = Map<string, { name: string; column?: number; inner: Branch }>;

/** The columns are the paths of the first objects, shortest first, and then those that later rows bring. */
export async function jsonTable(
  format: string,
  unit: Table['unit'],
  items: AsyncGenerator<JsonItem[]>,
): Promise<Table> {
  const names: string[] = [];
  /** The columns of keys that `--where` names, and that no row has had so far. */
  const unseen = new Map<string, number>();
  const root: Branch = new Map();
  let paths = 0;

  function fill(cells: string[], object: JsonObject, branch: Branch, above: string, depth: number): string[] {
    for (const key in object) {
      if (!branch.has(key) && paths++ < 2 * MOST_COLUMNS) branch.set(key, { name: above + key, inner: new Map() });
      const path = branch.get(key);
      const value = object[key];
      if (path && isObject(value)) {
        if (depth > 1) fill(cells, value, path.inner, `${path.name}.`, depth - 1);
      } else if (path && (path.column !== undefined || names.length < MOST_COLUMNS)) {
        path.column ??= unseen.get(path.name) ?? names.push(path.name) - 1;
        if (unseen.size > 0) unseen.delete(path.name);
        cells[path.column] = cellOf(value);
      }
    }
    return cells;
  }

  const { sample, all } = await withSample(items);
  const [nestedFrom = 0] = Array.from({ length: DEEPEST_PATH }, (_, depth) => {
    for (const { value } of sample) if (isObject(value)) fill([], value, root, '', depth + 1);
    return names.length;
  });
  if (names.length === 0)
    throw invalid(
      'The JSON is empty, or has no object that can be read. Give rows such as {"user": "mei", "date": "…"}.',
    );
  const emptyCells = names.map(() => '');

  function rowOf({ line, value }: JsonItem): Row {
    if (isObject(value)) return { line, cells: fill(emptyCells.slice(), value, root, '', DEEPEST_PATH) };
    const text = typeof value === 'string' ? value : 'value';
    const hint = /^\s*\{/.test(text) ? ' Look for a stray comma, a missing quote or brace, NaN or Infinity.' : '';
    return { line, cells: [text], problem: `it is not one JSON object.${hint}` };
  }
  async function* rows(): AsyncGenerator<Row[]> {
    for await (const batch of all) yield batch.map(rowOf);
  }
  return {
    understood: { format },
    unit,
    isTyped: true,
    keys: {
      names,
      nestedFrom,
      expect: (name) => getOrAdd(unseen, name, () => names.push(name) - 1),
      refuseUnseen() {
        for (const name of unseen.keys())
          throw invalid(`Nothing was imported, because the file has no column ${quote(name)}. Check --where.`);
      },
    },
    sample: [{ line: 0, cells: names }, ...sample.map(rowOf)],
    rows: rows(),
  };
}
