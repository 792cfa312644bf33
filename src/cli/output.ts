// What commands print. Results go to standard output, and all else to standard error.

import { once } from 'node:events';
import { styleText } from 'node:util';
import Table from 'cli-table3';
import { stringify } from 'csv-stringify/sync';
import { textStaysText } from '../plumbing/csv-cells.js';
import { printable } from '../plumbing/errors.js';

export type Cell = string | number | null | undefined;

const hasColour = process.stdout.isTTY ? process.stdout.hasColors() : Number(process.env.FORCE_COLOR) > 0;

/** Colour only ever repeats what the text says. */
export function paint(format: Parameters<typeof styleText>[0], text: string): string {
  return hasColour ? styleText(format, text, { validateStream: false }) : text;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For long output: waits for a slow reader, so that nothing piles up in memory. */
export async function write(text: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** One line for the person, apart from the result. */
export function tell(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value ?? null, null, 2));
}

/** Prints the JSON array of a stream without holding it. */
export async function printJsonList(items: AsyncIterable<unknown>): Promise<void> {
  let opening = '[';
  for await (const item of items) {
    await write(`${opening}\n  ${JSON.stringify(item)}`);
    opening = ',';
  }
  print(opening === '[' ? '[]' : '\n]');
}

/** A cell that a spreadsheet would run as a formula stays text. */
export function csv(rows: (Cell | boolean)[][]): string {
  return stringify(rows, { ...textStaysText, eof: false });
}

const grouped = new Intl.NumberFormat('en-US');

/** 12,345 */
export function figure(count: number): string {
  return grouped.format(count);
}

/** "1 day", "12,345 days" */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

const LINES =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const BORDERLESS = Object.fromEntries(LINES.split(' ').map((line) => [line, '']));

/**
 * Aligned columns; an empty `head` gives no header. Numbers stand to the right, as do the columns from `rightFrom` on.
 * Cells may hold colour, so pass users' free text through `printable` first.
 */
export function table(head: string[], rows: Cell[][], rightFrom = Infinity): string {
  const lines = head.length > 0 ? [head.map((title) => paint('bold', title)), ...rows] : rows;
  // The layout of one wide table takes time in the square of its cells, so each column is aligned by itself.
  const columns = (lines[0] ?? []).map((_, column) => {
    const cells = lines.map((line) => line[column]);
    const isRight = column >= rightFrom || (head.length > 0 && cells.some((cell) => typeof cell === 'number'));
    const drawn = new Table({
      chars: BORDERLESS,
      colAligns: [isRight ? 'right' : 'left'],
      style: { border: [], 'padding-left': 0, 'padding-right': 0 },
    });
    for (const cell of cells) drawn.push([(typeof cell === 'number' ? figure(cell) : cell) || ' ']);
    return drawn.toString().split('\n');
  });
  return lines
    .map((_, line) =>
      columns
        .map((cells) => cells[line])
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** ISO text in UTC, to the second: 2026-03-04 08:00:00 */
export function instant(iso: string): string {
  return iso.slice(0, 19).replace('T', ' ');
}

const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];
const BAR_WIDTH = 40;

/** Any value above zero shows. */
export function bar(value: number, greatest: number): string {
  if (value === 0) return '';
  const eighths = Math.max(1, Math.round((value / greatest) * BAR_WIDTH * 8));
  return paint('cyan', '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7]);
}
