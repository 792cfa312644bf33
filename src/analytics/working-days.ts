// A source's calendar without its rest days, in which Monday can follow Friday. An event has no rest days.

import type { Source } from '../rules/program/source.js';
import type { Bitmap } from '../store/bitmap.js';
import { type DayRange, type EpochDay, plus } from '../time/days.js';
import { NOBODY, type ShardView } from './shard-view.js';

export function nextWorkingDay({ rules }: Source, day: EpochDay): EpochDay {
  return plus(rules.schedule.throughRest(day), 1);
}

export function previousWorkingDay({ rules }: Source, day: EpochDay): EpochDay {
  return plus(rules.schedule.throughRest(day, -1), -1);
}

/**
 * Visits the active users of the range's working days, in order. Of several days in a row without users it visits only the
 * first, so that empty years cost nothing. The users may be freed once the visit ends.
 */
export async function eachWorkingDay(
  view: ShardView,
  source: Source,
  range: DayRange,
  visit: (users: Bitmap, day: EpochDay) => Promise<void>,
): Promise<void> {
  let expected = nextWorkingDay(source, plus(range.from, -1));
  await view.eachDay({ source: source.id, kind: 'active' }, range, async (stored) => {
    for (const [day, users] of [...stored].sort(([a], [b]) => a - b)) {
      if (source.rules.schedule.isRest(day)) continue;
      if (day > expected) await visit(NOBODY, expected);
      await visit(users, day);
      expected = nextWorkingDay(source, day);
      await view.pause();
    }
  });
  if (expected <= range.to) await visit(NOBODY, expected);
}
