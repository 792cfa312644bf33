// JSON objects as rows. A column is a key, or a path such as properties.time.

import { getOrAdd } from '../../../plumbing/collections.js';
import { invalid, quote } from '../../../plumbing/errors.js';
import { inexactNumber } from '../../id-cells.js';
import { readWrittenDate } from '../../written-dates.js';
import type { JsonKeys, Row } from '../table.js';

type JsonObject = Record<string, unknown>;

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

/** The columns are the paths of the sample's objects, shortest first, and then those that later rows bring. */
export function jsonColumns(sample: unknown[]): {
  header: Row;
  nestedFrom: number;
  keys: JsonKeys;
  rowOf(line: number, value: unknown): Row;
} {
  const [names, root, unseen]: [string[], Branch, Map<string, number>] = [[], new Map(), new Map()];
  let known = 0;
  function fill(cells: string[], object: unknown, branch: Branch, above: string, depth: number): string[] {
    for (const key in isObject(object) ? object : {}) {
      if (!branch.has(key) && known++ < 2 * MOST_COLUMNS) branch.set(key, { name: above + key, inner: new Map() });
      const [path, value] = [branch.get(key), (object as JsonObject)[key]];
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
  const widths = Array.from({ length: DEEPEST_PATH }, (_, depth) => {
    for (const object of sample) fill([], object, root, '', depth + 1);
    return names.length;
  });
  const emptyCells = names.map(() => '');
  return {
    header: { line: 0, cells: names },
    nestedFrom: widths[0] as number,
    keys: {
      names,
      expect: (name) => getOrAdd(unseen, name, () => names.push(name) - 1),
      refuseUnseen() {
        for (const name of unseen.keys())
          throw invalid(`Nothing was imported, because the file has no column ${quote(name)}. Check --where.`);
      },
    },
    rowOf(line, value) {
      if (isObject(value)) return { line, cells: fill(emptyCells.slice(), value, root, '', DEEPEST_PATH) };
      if (typeof value !== 'string') return { line, cells: ['value'], problem: 'it is not one JSON object.' };
      const hint = /^\s*\{/.test(value) ? ' Look for a stray comma, a missing quote or brace, NaN or Infinity.' : '';
      return { line, cells: [value], problem: `it is not one JSON object.${hint}` };
    },
  };
}
