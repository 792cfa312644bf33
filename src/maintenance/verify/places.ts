// Checks that each day's counter of places has reached the highest place that a member holds, or that would be given again.
// It may be higher, because a revoke or an erasure leaves its number unused.

import { chunksOf } from '../../plumbing/collections.js';
import { PLACES } from '../../rules/boards/board-rule.js';
import type { Member } from '../../rules/member/member.js';
import type { Source } from '../../rules/program/source.js';
import { type Database, LIST_SIZE, type Queries } from '../../sql/database.js';
import { type PlaceCounter, readLastPlaces, takePlaces } from '../../sql/places.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import type { Problem } from '../results.js';

/** The highest place that a member holds, by day. */
export type HeldPlaces = Map<EpochDay, number>;

export interface LowCounter extends PlaceCounter {
  held: number;
}

export function addPlaces(highest: HeldPlaces, { scores }: Member): void {
  for (const { board, period, score } of scores)
    if (board === PLACES && score > (highest.get(period) ?? 0)) highest.set(period, score);
}

export async function lowCountersOf(queries: Queries, source: number, highest: HeldPlaces): Promise<LowCounter[]> {
  const low: LowCounter[] = [];
  for (const days of chunksOf([...highest.keys()], LIST_SIZE)) {
    const given = await readLastPlaces(queries, source, days);
    for (const day of days) {
      const held = highest.get(day) as number;
      if (held > (given.get(day) ?? 0)) low.push({ source, day, held });
    }
  }
  return low;
}

export function counterProblem({ name }: Source, { day, held }: LowCounter): Problem {
  const detail = `The counter of places for ${formatDay(day)} is below place ${held}, which a user holds. A repair raises it.`;
  return { kind: 'stock', source: name, detail };
}

/** Check-ins may have raised it since the snapshot. */
export function raiseCounter(db: Database, counter: LowCounter): Promise<void> {
  return db.transaction(async (tx) => {
    const given = await takePlaces(tx, counter, 0);
    if (given < counter.held) await takePlaces(tx, counter, counter.held - given);
  });
}
