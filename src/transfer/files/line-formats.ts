// The formats in which a line is a row: JSON Lines and space-aligned text.
import { groupBy } from '../../plumbing/collections.js';
import type { Row } from './records.js';

export type Splitter = (line: number, text: string) => Row;

const MOST_KEYS = 1000;

function objectIn(text: string): Record<string, unknown> | null {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}

function cellOf(value: unknown): string {
  // In this form an id that has lost digits is refused, like one from a spreadsheet.
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : `${value}`;
  return typeof value === 'string' ? value : '';
}

/** The header is the keys that the first lines have. */
export function jsonLines(sample: string[]): { header: string[]; split: Splitter } {
  const header = [...new Set(sample.flatMap((text) => Object.keys(objectIn(text) ?? {})))].slice(0, MOST_KEYS);
  return {
    header,
    split(line, text) {
      const object = objectIn(text);
      if (object) return { line, cells: header.map((key) => cellOf(object[key])) };
      return { line, cells: [text], problem: 'it is not one JSON object.' };
    },
  };
}

/** A word, or a date with the spaces that belong to it. */
const WORD =
  /(?:\d\d? [a-z]{3,9} \d{4}|[a-z]{3,9} \d\d?, \d{4}|\S+)(?: \d\d?:\d\d\S*(?: [ap]m\b)?(?: (?:[+-]\d\d:?\d\d|UTC|GMT)\b)?)?/gi;
const byGaps = (text: string): string[] => text.trim().split(/\s{2,}|\t/);
const byWords = (text: string): string[] => text.match(WORD) ?? [];

/** A line with another number of cells than most is bad, because a gap does not show which cell is missing. */
export function alignedText(sample: string[]): Splitter {
  const widths = [byGaps, byWords].flatMap((split) => [...groupBy(sample, (text) => split(text).length)]);
  const [[width] = [2]] = widths.filter(([cells]) => cells > 1).sort((a, b) => b[1].length - a[1].length);
  return (line, text) => {
    const gapped = byGaps(text);
    const cells = gapped.length === width ? gapped : byWords(text);
    if (cells.length === width) return { line, cells };
    return { line, cells, problem: `it does not have the ${width} columns of the other lines.` };
  };
}
