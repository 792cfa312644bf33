import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { maySkipDays } from '../rules/streaks/travel.js';
import { insertClockChange } from '../sql/clock-changes.js';
import type { Transaction } from '../sql/database.js';
import { startRecount } from '../sql/tasks.js';
import { DAY_MS } from '../time/days.js';
import type { Catalog } from './catalog.js';

/**
 * Stores what follows from a program's new rules, in the transaction that changes the catalog: the days that its clock
 * skips, and a recount if users' streaks come out differently. Says whether there is a recount.
 */
export function noteRuleChange(
  tx: Transaction,
  catalog: Catalog,
  { id, rules: before }: Source,
  after: Rules,
  nowMs: number,
): boolean {
  const change = { atMs: nowMs, before, after };
  const skipsDays = maySkipDays(change);
  if (skipsDays) insertClockChange(tx, id, before.clockChanges.length + 1, change);
  // Moving an end that is near or past changes which run is each user's streak.
  const movesEnd = before.ends !== after.ends && Math.min(before.ends, after.ends) < nowMs / DAY_MS + 3;
  if (skipsDays || movesEnd) startRecount(tx, id, catalog.config + 1);
  return skipsDays || movesEnd;
}
