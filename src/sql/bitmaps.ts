// One shard of one set of users is the union of two portable roaring bitmaps of offsets in the shard: `bits`, and a
// small `recent`, which spares most folds from rewriting 128 kB.

import type { SetName } from '../formats/effects.js';
import { unionsOver } from '../formats/unions.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { LIST_SIZE, type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';
import { deleteUnions } from './unions.js';

export interface ShardName extends SetName {
  shard: number;
}

/** The days of one kind of set in one shard. */
export type Series = Omit<ShardName, 'day'>;

export interface ShardVersion {
  day: EpochDay;
  shard: number;
  /** The tick of the fold that last changed it. */
  version: number;
}

export interface ShardBytes {
  day: EpochDay;
  version: number;
  recent: Buffer | null;
  bits: Buffer | null;
}

export function readVersions(
  queries: Queries,
  { source, kind }: Omit<SetName, 'day'>,
  days: DayRange,
  shards: { from: number; to: number },
): Promise<ShardVersion[]> {
  return queries.all(sql`SELECT day, shard, version FROM daybit_bitmaps WHERE source = ${source} AND kind = ${kind}
    AND day BETWEEN ${days.from} AND ${days.to} AND shard BETWEEN ${shards.from} AND ${shards.to}`);
}

/** The last day up to `through` that has a row. */
export async function latestDay(
  queries: Queries,
  { source, kind }: Omit<SetName, 'day'>,
  through: EpochDay,
): Promise<EpochDay | null> {
  const [row] = await queries.all<{ day: EpochDay }>(sql`SELECT day FROM daybit_bitmaps
    WHERE source = ${source} AND kind = ${kind} AND day <= ${through} ORDER BY day DESC LIMIT 1`);
  return row?.day ?? null;
}

export function readShards(
  queries: Queries,
  { source, kind, shard }: Series,
  days: readonly EpochDay[],
): Promise<ShardBytes[]> {
  return inParts(days, (part) =>
    queries.all(sql`SELECT day, version, recent, bits FROM daybit_bitmaps
      WHERE source = ${source} AND kind = ${kind} AND day IN ${part} AND shard = ${shard}`),
  );
}

/** The same few days of several shards. */
export function readAcrossShards(
  queries: Queries,
  { source, kind }: Omit<SetName, 'day'>,
  days: readonly EpochDay[],
  shards: readonly number[],
): Promise<(ShardBytes & ShardVersion)[]> {
  return queries.all(sql`SELECT day, shard, version, recent, bits FROM daybit_bitmaps
    WHERE source = ${source} AND kind = ${kind} AND day IN ${days} AND shard IN ${shards}`);
}

export function readRecent(
  queries: Queries,
  { source, kind, shard }: Series,
  days: readonly EpochDay[],
): Promise<Pick<ShardBytes, 'day' | 'recent'>[]> {
  return inParts(days, (part) =>
    queries.all(sql`SELECT day, recent FROM daybit_bitmaps
      WHERE source = ${source} AND kind = ${kind} AND day IN ${part} AND shard = ${shard}`),
  );
}

export function listShards(queries: Queries, source: number, shard: number): Promise<ShardName[]> {
  return queries.all(sql`SELECT source, kind, day, shard FROM daybit_bitmaps
    WHERE source = ${source} AND shard = ${shard}`);
}

/** The earliest shards in a range of days whose `recent` has not been merged into `bits`. */
export function listUnmerged(
  queries: Queries,
  { source, kind }: Omit<SetName, 'day'>,
  days: DayRange,
  limit: number,
): Promise<ShardName[]> {
  return queries.all(sql`SELECT source, kind, day, shard FROM daybit_bitmaps WHERE source = ${source} AND kind = ${kind}
    AND day BETWEEN ${days.from} AND ${days.to} AND recent IS NOT NULL ORDER BY day LIMIT ${limit}`);
}

type EncodedShard = ShardName & { bytes: Buffer };

export function writeRecent(tx: Transaction, version: number, shards: readonly EncodedShard[]): void {
  const rows = shards.map(({ source, kind, day, shard, bytes }) => [source, kind, day, shard, version, bytes, null]);
  tx.insert(tables.bitmaps, rows, ['version', 'recent']);
}

export function deleteUnionsOver(tx: Transaction, shards: readonly ShardName[]): void {
  const active = shards.filter(({ kind }) => kind === 'active');
  for (const series of groupBy(active, ({ source, shard }) => `${source} ${shard}`).values()) {
    const { source, shard } = series[0] as ShardName;
    const firstDays = new Set(series.flatMap(({ day }) => unionsOver(day)));
    for (const part of chunksOf([...firstDays], LIST_SIZE)) deleteUnions(tx, source, shard, part);
  }
}

/** Replaces `bits` and clears `recent`. The transaction must have locked the tick, as whoever stores a union does. */
export function writeWhole(tx: Transaction, version: number, shards: readonly EncodedShard[]): void {
  const rows = shards.map(({ source, kind, day, shard, bytes }) => [source, kind, day, shard, version, null, bytes]);
  tx.insert(tables.bitmaps, rows, ['version', 'recent', 'bits']);
  deleteUnionsOver(tx, shards);
}
