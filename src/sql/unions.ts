// Stored unions of several days' bitmaps, which spare a long report from reading each day. Whatever rewrites a day's `bits`
// deletes its unions in the same transaction. So a union has everyone in the `bits` of its days, and nobody who is not in
// those days. All that it can lack is the `recent` of a day whose version is above its own.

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
  /** Null if the stored bytes are damaged. */
  bits: Buffer | null;
}

export function listUnions(
  queries: Queries,
  source: number,
  firstDays: DayRange,
  shards: { from: number; to: number },
): Promise<UnionVersion[]> {
  return queries.all(sql`SELECT first_day AS "firstDay", shard, version FROM daybit_unions WHERE source = ${source}
    AND first_day BETWEEN ${firstDays.from} AND ${firstDays.to} AND shard BETWEEN ${shards.from} AND ${shards.to}`);
}

export async function readUnions(
  queries: Queries,
  source: number,
  firstDays: readonly EpochDay[],
  shards: readonly number[],
): Promise<UnionBytes[]> {
  const rows = await queries.all<UnionBytes & { checksum: number }>(
    sql`SELECT first_day AS "firstDay", shard, checksum, bits FROM daybit_unions
      WHERE source = ${source} AND first_day IN ${firstDays} AND shard IN ${shards}`,
  );
  return rows.map(({ checksum, bits, ...name }) => ({
    ...name,
    bits: bits?.length && crc32(bits) === checksum ? bits : null,
  }));
}

export function writeUnions(
  tx: Transaction,
  source: number,
  unions: readonly (UnionVersion & { bits: Buffer })[],
): void {
  const rows = unions.map(({ bits, ...union }) => [
    source,
    union.firstDay,
    union.shard,
    union.version,
    crc32(bits),
    bits,
  ]);
  tx.insert(tables.unions, rows, 'keep');
}

export function deleteUnions(tx: Transaction, source: number, shard: number, firstDays: readonly EpochDay[]): void {
  tx.run(sql`DELETE FROM daybit_unions WHERE source = ${source} AND first_day IN ${firstDays} AND shard = ${shard}`);
}
