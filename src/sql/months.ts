// A user's month in a source as one row of masks. The month of their latest day is in their member row instead.

import type { Slot } from '../formats/slots.js';
import { groupBy } from '../plumbing/collections.js';
import { countingMask, type MonthMarks } from '../rules/streaks/marks.js';
import { type EpochMonth, monthFrom } from '../time/days.js';
import { IN_PARTITION, keyByKey, type Queries, type Transaction, userSql } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export interface MonthColumns {
  /** Written as people read it, such as 202612. */
  month: number;
  bit_log: number;
  made_up: number;
  frozen: number;
  excused: number;
}

export interface MonthOfMember {
  source: number;
  slot: Slot;
  marks: MonthMarks;
}

export function monthColumn(month: EpochMonth): number {
  return (1970 + Math.floor(month / 12)) * 100 + (month % 12) + 1;
}

export function marksIn({ month, bit_log, made_up, frozen, excused }: MonthColumns): MonthMarks {
  const epochMonth = monthFrom(Math.floor(month / 100), month % 100);
  return { month: epochMonth, checked: bit_log & ~made_up, made_up, frozen, excused };
}

/** Each user's months, oldest first. */
export async function readMonths(
  queries: Queries,
  source: number,
  slots: readonly Slot[],
): Promise<Map<Slot, MonthMarks[]>> {
  const rows = await inParts(slots, (part) =>
    queries.all<MonthColumns & { slot: Slot }>(
      keyByKey(userSql`SELECT slot, month, bit_log, made_up, frozen, excused FROM ${tables.months}
      WHERE ${IN_PARTITION} AND source = ${source} AND slot IN ${part} ORDER BY slot, month`),
    ),
  );
  return new Map([...groupBy(rows, ({ slot }) => slot)].map(([slot, months]) => [slot, months.map(marksIn)]));
}

export function writeMonths(tx: Transaction, months: readonly MonthOfMember[]): void {
  const rows = months.map(({ source, slot, marks }) => {
    const { month, made_up, frozen, excused } = marks;
    return [source, slot, monthColumn(month), countingMask(marks), made_up, frozen, excused];
  });
  tx.insert(tables.months, rows, ['bit_log', 'made_up', 'frozen', 'excused']);
}

export function deleteMonths(tx: Transaction, months: readonly MonthOfMember[]): void {
  for (const { source, slot, marks } of months) {
    tx.run(userSql`DELETE FROM ${tables.months}
      WHERE ${IN_PARTITION} AND source = ${source} AND slot = ${slot} AND month = ${monthColumn(marks.month)}`);
  }
}

export function deleteAllMonths(tx: Transaction, source: number, slot: Slot): void {
  tx.run(userSql`DELETE FROM ${tables.months} WHERE ${IN_PARTITION} AND source = ${source} AND slot = ${slot}`);
}
