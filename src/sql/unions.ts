// Stored unions of days of activity. While a union exists, it has everyone in the `bits` of its days and nobody who is
// not in those days, because whatever rewrites `bits` deletes it in the same transaction. All that it can lack is the
// `recent` of a day whose version is above its own.

import { crc32 } from 'node:zlib';
import type { DayRange, EpochDay } from '../time/days.js';
import { type Queries, sql, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface UnionVersion {
  firstDay: EpochDay;
  shard: number;
  /** The highest version among its days when it was made. */
  version: number;
}

export interface UnionBytes {
  firstDay: EpochDay;
  shard: number;
  /** Null if they are not what was written. */
  bits: Buffer | null;
}

export async function listUnions(
  queries: Queries,
  source: number,
  firstDays: DayRange,
  shards: { from: number; to: number },
): Promise<UnionVersion[]> {
  const rows = await queries.all<{ first_day: EpochDay; shard: number; version: number }>(
    sql`SELECT first_day, shard, version FROM daybit_unions WHERE source = ${source}
      AND first_day BETWEEN ${firstDays.from} AND ${firstDays.to} AND shard BETWEEN ${shards.from} AND ${shards.to}`,
  );
  return rows.map(({ first_day, shard, version }) => ({ firstDay: first_day, shard, version }));
}

export async function readUnions(
  queries: Queries,
  source: number,
  firstDays: readonly EpochDay[],
  shards: readonly number[],
): Promise<UnionBytes[]> {
  const rows = await queries.all<{ first_day: EpochDay; shard: number; checksum: number; bits: Buffer }>(
    sql`SELECT first_day, shard, checksum, bits FROM daybit_unions
      WHERE source = ${source} AND first_day IN ${firstDays} AND shard IN ${shards}`,
  );
  return rows.map(({ first_day, shard, checksum, bits }) => ({
    firstDay: first_day,
    shard,
    bits: bits.length > 0 && crc32(bits) === checksum ? bits : null,
  }));
}

export function writeUnions(
  tx: Transaction,
  source: number,
  unions: readonly (UnionVersion & { bits: Buffer })[],
): void {
  const rows = unions.map(({ firstDay, shard, version, bits }) => [
    source,
    firstDay,
    shard,
    version,
    crc32(bits),
    bits,
  ]);
  tx.insert(tables.unions, rows, 'keep');
}

export function deleteUnions(tx: Transaction, source: number, shard: number, firstDays: readonly EpochDay[]): void {
  tx.run(sql`DELETE FROM daybit_unions WHERE source = ${source} AND first_day IN ${firstDays} AND shard = ${shard}`);
}
