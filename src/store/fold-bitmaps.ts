// A stored shard has two parts: `bits`, and a small `recent` that takes new users. Most folds then rewrite only `recent`.

import { type BitChanges, slotIn } from '../formats/effects.js';
import { shardOf } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { deleteUnionsOver, readRecent, readShards, type ShardName, writeRecent, writeWhole } from '../sql/bitmaps.js';
import { setDamaged } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import type { EpochDay } from '../time/days.js';
import { applyChanges, bitmapOf, bytesOf, type StoredBits } from './bitmap.js';

/** `recent` is merged into `bits` once it is larger than this. */
const RECENT_BYTES = 6000;
/** Whole shards in memory at once: at most 8 MB. */
const MERGED_AT_ONCE = 64;

interface ShardChanges extends ShardName {
  slots: number[];
}

export function byShard(bits: Iterable<BitChanges>): ShardChanges[] {
  return [...bits].flatMap((set) =>
    [...groupBy(set.slots, (change) => shardOf(slotIn(change)))].map(([shard, slots]) => ({ ...set, shard, slots })),
  );
}

/** Groups the shards that differ only in their day, since one query reads such a group. */
function bySeries(shards: readonly ShardChanges[]): [ShardChanges, ...ShardChanges[]][] {
  return [...groupBy(shards, ({ source, kind, shard }) => `${source} ${kind} ${shard}`).values()] as [ShardChanges][];
}

function daysOf(shards: readonly ShardChanges[]): EpochDay[] {
  return shards.map(({ day }) => day);
}

/** Null if the stored shard cannot be read. It is left for a repair, so that one damaged shard does not stop the fold. */
function changedBytes(tx: Transaction, stored: StoredBits, { slots }: ShardChanges): Buffer | null {
  try {
    return bytesOf(applyChanges(bitmapOf(stored), slots));
  } catch (error) {
    if (!isDamage(error)) throw error;
    setDamaged(tx, true);
    return null;
  }
}

/** Applies the changes to both parts of each shard, and stores the result as `bits` alone. */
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

/** A removal may concern a user in `bits`, so only additions can go to `recent`. */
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
