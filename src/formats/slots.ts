/** A user's number, and their position in every bitmap. Slots start at 0, and one that is freed is never given out again. */
export type Slot = number & { readonly brand: 'Slot' };

export const FIRST_SLOT = 0 as Slot;
export const LAST_SLOT = (2 ** 31 - 1) as Slot;

export function slotAfter(slot: Slot, count = 1): Slot {
  return (slot + count) as Slot;
}

/** Bitmaps over users are cut into shards of this many slots, so that no command and no row is large. */
export const SHARD_SLOTS = 2 ** 20;

export function shardOf(slot: Slot): number {
  return Math.floor(slot / SHARD_SLOTS);
}

export function slotInShard(shard: number, offset = 0): Slot {
  return (shard * SHARD_SLOTS + offset) as Slot;
}

export function offsetInShard(slot: Slot): number {
  return slot % SHARD_SLOTS;
}

/** The shards in use once `slots` slots are given out. */
export function shardsFor(slots: number): number[] {
  return Array.from({ length: Math.ceil(slots / SHARD_SLOTS) }, (_, shard) => shard);
}
