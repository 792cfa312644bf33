// Roaring bitmaps of the offsets in one shard, and their stored bytes.
import roaring, { type RoaringBitmap32 } from 'roaring';
import { slotIn } from '../formats/effects.js';
import { offsetInShard, type Slot } from '../formats/slots.js';
import { damaged } from '../plumbing/errors.js';

export const Bitmap: typeof RoaringBitmap32 = roaring.RoaringBitmap32;
export type Bitmap = RoaringBitmap32;

/** The two parts in which a shard is stored. Undefined for a shard that has no row. */
export type StoredBits = { bits?: Buffer | null; recent?: Buffer | null } | undefined;

function deserialized(bytes: Buffer): Bitmap {
  try {
    return Bitmap.deserialize(bytes, 'portable');
  } catch {
    throw damaged('A stored bitmap');
  }
}

export function bitmapOf(stored: StoredBits): Bitmap {
  const [bits, recent] = [stored?.bits, stored?.recent].map((bytes) => bytes && deserialized(bytes));
  return bits && recent ? bits.orInPlace(recent) : (bits ?? recent ?? new Bitmap());
}

/** Adds the users of stored bytes to a bitmap, which it gives back. */
export function addStored(bitmap: Bitmap, stored: StoredBits): Bitmap {
  const users = bitmapOf(stored);
  bitmap.orInPlace(users);
  users.clear();
  return bitmap;
}

export function bytesOf(bitmap: Bitmap): Buffer {
  bitmap.runOptimize();
  return bitmap.serialize('portable', Buffer.allocUnsafe(bitmap.getSerializationSizeInBytes('portable'))) as Buffer;
}

/** Applies changes in order: a slot is added, and a negative one, `~slot`, is removed. All must lie in the bitmap's shard. */
export function applyChanges(bitmap: Bitmap, changes: readonly number[]): Bitmap {
  if (changes.every((change) => change >= 0))
    return bitmap.addMany(new Uint32Array((changes as readonly Slot[]).map(offsetInShard)));
  for (const change of changes) {
    if (change < 0) bitmap.remove(offsetInShard(slotIn(change)));
    else bitmap.add(offsetInShard(slotIn(change)));
  }
  return bitmap;
}
