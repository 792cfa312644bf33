// JSON objects as rows. A column is a key, or a path such as properties.time.

import { inexactNumber } from '../../id-cells.js';
import { readWrittenDate } from '../../written-dates.js';
import type { Row } from '../table.js';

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

/** The paths that some objects have, shortest first. */
function pathsIn(objects: unknown[]): string[][] {
  const paths = new Map<string, string[]>();
  let level = objects.map((value) => ({ above: [] as string[], value }));
  for (let depth = 0; depth < DEEPEST_PATH; depth++) {
    const next: typeof level = [];
    for (const { above, value } of level) {
      for (const [key, inner] of isObject(value) ? Object.entries(value) : []) {
        const path = [...above, key];
        if (isObject(inner)) next.push({ above: path, value: inner });
        else if (paths.size < MOST_COLUMNS) paths.set(JSON.stringify(path), path);
      }
    }
    level = next;
  }
  return [...paths.values()];
}

function valueAt(object: unknown, path: string[]): unknown {
  let value = object;
  for (const key of path) value = isObject(value) ? value[key] : undefined;
  return value;
}

/** The columns are the paths that the objects of the sample have. */
export function jsonColumns(sample: unknown[]): {
  header: Row;
  nestedFrom: number;
  rowOf(line: number, value: unknown): Row;
} {
  const paths = pathsIn(sample);
  return {
    header: { line: 0, cells: paths.map((path) => path.join('.')) },
    nestedFrom: paths.filter((path) => path.length === 1).length,
    rowOf(line, value) {
      if (isObject(value)) return { line, cells: paths.map((path) => cellOf(valueAt(value, path))) };
      if (typeof value !== 'string') return { line, cells: ['value'], problem: 'it is not one JSON object.' };
      const hint = /^\s*\{/.test(value) ? ' Look for a stray comma, a missing quote or brace, NaN or Infinity.' : '';
      return { line, cells: [value], problem: `it is not one JSON object.${hint}` };
    },
  };
}
