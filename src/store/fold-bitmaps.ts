import { type BitChanges, slotIn } from '../formats/effects.js';
import { shardOf } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { deleteUnionsOver, readRecent, readShards, type ShardName, writeRecent, writeWhole } from '../sql/bitmaps.js';
import { setDamaged } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import type { EpochDay } from '../time/days.js';
import { applyChanges, bitmapOf, bytesOf } from './bitmap.js';

/** `recent` is merged into `bits` once it is larger than this. */
const RECENT_BYTES = 6000;
/** Whole shards in memory at once: at most 8 MB. */
const MERGED_AT_ONCE = 64;

export interface ShardChanges extends ShardName {
  slots: number[];
}

export function byShard(bits: Iterable<BitChanges>): ShardChanges[] {
  return [...bits].flatMap((set) =>
    [...groupBy(set.slots, (change) => shardOf(slotIn(change)))].map(([shard, slots]) => ({ ...set, shard, slots })),
  );
}

function bySeries(shards: readonly ShardChanges[]): [ShardChanges, ...ShardChanges[]][] {
  return [...groupBy(shards, ({ source, kind, shard }) => `${source} ${kind} ${shard}`).values()] as [ShardChanges][];
}

function daysOf(shards: readonly ShardChanges[]): EpochDay[] {
  return shards.map(({ day }) => day);
}

/** Null for a shard that cannot be read. It is left for a repair, so that the others go on. */
function changedBytes(tx: Transaction, stored: Parameters<typeof bitmapOf>[0], { slots }: ShardChanges): Buffer | null {
  try {
    return bytesOf(applyChanges(bitmapOf(stored), slots));
  } catch (error) {
    if (!isDamage(error)) throw error;
    setDamaged(tx, true);
    return null;
  }
}

/** Applies the changes to whole shards, which leaves each in one part. */
export async function mergeShards(tx: Transaction, version: number, shards: readonly ShardChanges[]): Promise<void> {
  for (const series of bySeries(shards)) {
    for (const part of chunksOf(series, MERGED_AT_ONCE)) {
      const stored = new Map((await readShards(tx, series[0], daysOf(part))).map((row) => [row.day, row]));
      const merged = part.flatMap((shard) => {
        const bytes = changedBytes(tx, stored.get(shard.day), shard);
        if (bytes) return { ...shard, bytes };
        // The day waits for a repair, but its unions must not keep a user who has left it.
        deleteUnionsOver(tx, [shard]);
        return [];
      });
      writeWhole(tx, version, merged);
    }
  }
}

export async function foldBitmaps(tx: Transaction, version: number, bits: Iterable<BitChanges>): Promise<void> {
  const toMerge: ShardChanges[] = [];
  const folds = bySeries(byShard(bits)).map(async (series) => {
    const stored = new Map((await readRecent(tx, series[0], daysOf(series))).map((row) => [row.day, row]));
    const grown = series.flatMap((shard) => {
      const onlyAdds = shard.slots.every((change) => change >= 0);
      const bytes = onlyAdds && changedBytes(tx, stored.get(shard.day), shard);
      if (bytes && bytes.length <= RECENT_BYTES) return [{ ...shard, bytes }];
      toMerge.push(shard);
      return [];
    });
    writeRecent(tx, version, grown);
  });
  await Promise.all(folds);
  await mergeShards(tx, version, toMerge);
}
