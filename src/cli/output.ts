// What commands print. Results go to standard output, and all else to standard error.

import { once } from 'node:events';
import { styleText } from 'node:util';
import { stringify } from 'csv-stringify/sync';
import stringWidth from 'string-width';
import { textStaysText } from '../plumbing/csv-cells.js';
import { printable } from '../plumbing/errors.js';

export type Cell = string | number | null | undefined;

const hasColour = process.stdout.isTTY ? process.stdout.hasColors() : Number(process.env.FORCE_COLOR) > 0;

/** Output is often read without colour, so colour must only repeat what the text says. */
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

/** A note or an error for the person, on standard error so that it stays out of the result. */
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

/** CSV in which a cell that a spreadsheet would run as a formula is escaped. */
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

/**
 * Aligned columns; an empty `head` gives no header. Numbers stand to the right, as do the columns from `rightFrom` on.
 * Cells may hold colour, so pass users' free text through `printable` first.
 */
export function table(head: string[], rows: Cell[][], rightFrom = Infinity): string {
  const lines = head.length > 0 ? [head.map((title) => paint('bold', title)), ...rows] : rows;
  const texts = lines.map((line) => line.map((cell) => (typeof cell === 'number' ? figure(cell) : (cell ?? ''))));
  const columns = (lines[0] ?? []).map((_, column) => ({
    width: texts.reduce((widest, line) => Math.max(widest, stringWidth(line[column] ?? '')), 1),
    isRight: column >= rightFrom || (head.length > 0 && rows.some((row) => typeof row[column] === 'number')),
  }));
  const align = (line: string[]): string[] =>
    columns.map(({ width, isRight }, column) => {
      const text = line[column] ?? '';
      const padding = ' '.repeat(width - stringWidth(text));
      return isRight ? padding + text : text + padding;
    });
  return texts.map((line) => align(line).join('  ').trimEnd()).join('\n');
}

/** A table with a row for each item, and a column for each title in `columns`. It escapes control characters itself. */
export function listing<Item>(items: readonly Item[], columns: Record<string, (item: Item) => Cell>): string {
  const escaped = (cell: Cell): Cell => (typeof cell === 'string' ? printable(cell) : cell);
  const rows = items.map((item) => Object.values(columns).map((cellOf) => escaped(cellOf(item))));
  return table(Object.keys(columns), rows);
}

/** ISO text in UTC, to the second: 2026-03-04 08:00:00 */
export function instant(iso: string): string {
  return iso.slice(0, 19).replace('T', ' ');
}

const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉'];
const BAR_WIDTH = 40;

/** A bar in proportion to `greatest`. Any value above zero gets at least a sliver. */
export function bar(value: number, greatest: number): string {
  if (value === 0) return '';
  const eighths = Math.max(1, Math.round((value / greatest) * BAR_WIDTH * 8));
  return paint('cyan', '█'.repeat(eighths >> 3) + EIGHTHS[eighths & 7]);
}

/** A page of entries that come newest first, with the way to the next if there is one. */
export function withOlder(page: string, nextCursor: string | null): string {
  return [page, nextCursor && `For older entries, add --cursor ${nextCursor}`].filter(Boolean).join('\n\n');
}
