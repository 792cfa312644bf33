// Chooses the stored unions and single days that together cover a range of days in few rows.

import { daysOfUnion, inUnion } from '../formats/unions.js';
import type { ShardVersion } from '../sql/bitmaps.js';
import type { UnionVersion } from '../sql/unions.js';

export interface CoveringUnion extends UnionVersion {
  /** Those of its days that have users. */
  days: ShardVersion[];
}

export interface Cover {
  unions: CoveringUnion[];
  days: ShardVersion[];
}

/** `days` are the range's days that have users, and `unions` those that lie wholly in it. Both are in order. */
export function coverOf(days: readonly ShardVersion[], unions: readonly UnionVersion[]): Cover {
  const cover: Cover = { unions: [], days: [] };
  let coveredTo = -Infinity;
  let latest = -1;
  for (const [index, stored] of days.entries()) {
    if (stored.day <= coveredTo) continue;
    // Of the unions that start by this day, the last reaches furthest.
    while ((unions[latest + 1]?.firstDay ?? Infinity) <= stored.day) latest++;
    const union = unions[latest];
    // A union has more bytes than a day, so it is worth reading only if it covers the next stored day too.
    if (union && (days[index + 1]?.day ?? Infinity) <= daysOfUnion(union.firstDay).to) {
      cover.unions.push({ ...union, days: inUnion(union.firstDay, days) });
      coveredTo = daysOfUnion(union.firstDay).to;
    } else cover.days.push(stored);
  }
  return cover;
}
