import { Postings } from '../formats/postings.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { maySkipDays, todaysAround } from '../rules/streaks/travel.js';
import { addPostings } from '../sql/books.js';
import { insertClockChange } from '../sql/clock-changes.js';
import type { Transaction } from '../sql/database.js';
import { wantsLostStreaks } from '../sql/subscribers.js';
import { startRecount, startSweep } from '../sql/sweeps.js';
import { DAY_MS, plus, utcDayOf } from '../time/days.js';
import type { Catalog } from './catalog.js';

/**
 * Whether the new rules change users' streaks. Another schedule does, and so does moving a campaign's end that is near or
 * past. With weekly streaks any end counts as near.
 */
function movesStreaks({ ends, schedule }: Rules, after: Rules, nowMs: number): boolean {
  const isNear = schedule.hasWeeks || Math.min(ends, after.ends) < nowMs / DAY_MS + 3;
  return (ends !== after.ends && isNear) || !schedule.equals(after.schedule);
}

/** Whether the program's today becomes an earlier day, whose board of places has been let go. */
function bringsPlacesBack(change: { atMs: number; before: Rules; after: Rules }): boolean {
  const [oldToday, newToday] = todaysAround(change, null);
  return newToday < oldToday && (change.before.hasPlaces || change.after.hasPlaces);
}

/**
 * Stores what follows from a program's new rules, in the transaction that changes the catalog: the days that its clock
 * skips, a note of the old clock in the books, and the sweeps for users' streaks that come out differently.
 */
export function noteRuleChange(
  tx: Transaction,
  catalog: Catalog,
  { id, rules: before }: Source,
  after: Rules,
  nowMs: number,
): void {
  const change = { atMs: nowMs, before, after };
  const skipsDays = maySkipDays(change);
  if (skipsDays) insertClockChange(tx, id, before.clockChanges.length + 1, change);
  if (before.timeZone !== after.timeZone || before.dayStartMs !== after.dayStartMs) {
    const postings = new Postings();
    // No clock is more than a day ahead of UTC.
    postings.noteOtherClock(id, plus(utcDayOf(nowMs), 1));
    addPostings(tx, postings.all);
  }
  const recounts = skipsDays || bringsPlacesBack(change) || movesStreaks(before, after, nowMs);
  if (recounts) startRecount(tx, id, catalog.config + 1);
  const movesEnds = recounts || before.timeZone !== after.timeZone || before.ends !== after.ends;
  if (movesEnds && catalog.subscribers.some(wantsLostStreaks)) startSweep(tx, 'file_streaks', id, catalog.config + 1);
}
