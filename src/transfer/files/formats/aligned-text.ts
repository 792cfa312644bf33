// Text whose columns are kept apart by spaces, as in a terminal's output or a web server's log.
import { groupBy } from '../../../plumbing/collections.js';
import type { Row } from '../table.js';

const TIME = /(?: \d\d?:\d\d\S*(?: [ap]m\b)?(?: (?:[+-]\d\d:?\d\d|UTC|GMT)\b)?)?/;
/** Dates and quoted requests are one cell although they have spaces. Otherwise each word is a cell. */
const CELLS = [
  /\[\d\d\/[^\]]{1,30}\]/,
  /(?<=\] |" |\d )"[^"]{0,4000}"/,
  /[a-z]{3} [a-z]{3} [ \d]?\d \d\d:\d\d:\d\d (?:\S+ )?\d{4}\b/,
  /\d\d? [a-z]{3,9} \d{4}/,
  /[a-z]{3,9} \d\d?, \d{4}/,
  /\S+/,
];
const WORD = new RegExp(`(?:${CELLS.map(({ source }) => source).join('|')})${TIME.source}`, 'gi');
const byGaps = (text: string): string[] => text.trim().split(/\s{2,}|\t/);
const byWords = (text: string): string[] => text.match(WORD) ?? [];

/**
 * Gives the function that splits a line. A line with another number of cells than most is bad, because a gap does not show
 * which cell is missing.
 */
export function alignedText(sample: string[]): (line: number, text: string) => Row {
  const widths = [byGaps, byWords].flatMap((split) => [...groupBy(sample, (text) => split(text).length)]);
  const [[width] = [2]] = widths.filter(([cells]) => cells > 1).sort((a, b) => b[1].length - a[1].length);
  return (line, text) => {
    const gapped = byGaps(text);
    const cells = gapped.length === width ? gapped : byWords(text);
    if (cells.length === width) return { line, cells };
    return { line, cells, problem: `it does not have the ${width} columns of the other lines.` };
  };
}
