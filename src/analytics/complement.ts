// Roaring stores a set of under a sixteenth of the slots as a list, and combining a list with a busy day takes up to 30 times
// as long as combining two dense sets in place. The users who were active on several days running soon become such a set.
// So the reports that follow users from day to day work on the slots outside it, which stay dense.

import { SHARD_SLOTS } from '../formats/slots.js';
import { Bitmap } from '../store/bitmap.js';

const EVERY_SLOT = Bitmap.fromRange(0, SHARD_SLOTS);

/** A new bitmap of the shard's other slots, whether or not they have users. */
export function complementOf(slots: Bitmap): Bitmap {
  return Bitmap.andNot(EVERY_SLOT, slots);
}

export function sizeOfComplement(slots: Bitmap): number {
  return SHARD_SLOTS - slots.size;
}
