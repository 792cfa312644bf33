// The database's zone, in which events and the programs that name no zone count their days.
import { DaybitError } from '../plumbing/errors.js';
import { compileRules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { readCounters } from '../sql/counters.js';
import type { Queries, Transaction } from '../sql/database.js';
import { writeSettings } from '../sql/settings.js';
import { lockRegistrations } from '../sql/users.js';
import { holdsAnyDay } from '../sql/whole-tables.js';
import type { Catalog, Catalogs } from './catalog.js';
import { noteRuleChange } from './rule-changes.js';

/** Call it inside `Catalogs.change`, with the transaction and the catalog that it gives. */
export function changeZone(tx: Transaction, catalog: Catalog, timeZone: string, nowMs: number): void {
  writeSettings(tx, { timeZone });
  for (const [id, { rules }] of catalog.written)
    noteRuleChange(tx, catalog, catalog.sourcesById.get(id) as Source, compileRules(rules, timeZone), nowMs);
}

async function refuseIfCounting(queries: Queries, { settings }: Catalog, timeZone: string): Promise<void> {
  if (settings.timeZone === timeZone || !(await holdsAnyDay(queries))) return;
  const cure = `Leave the zone out or, to change it on purpose, run \`daybit migrate --change-time-zone ${timeZone}\`.`;
  throw new DaybitError(
    'misconfigured',
    `timeZone is ${timeZone}, but this database counts its days in ${settings.timeZone}. ${cure}`,
  );
}

/** A database takes the zone that it is opened with until it has counted a day. From then on it refuses another. */
export async function takeZone(db: Queries, catalogs: Catalogs, timeZone: string, nowMs: number): Promise<void> {
  if (catalogs.current.settings.timeZone === timeZone) return;
  // This is checked before the locks as well, so that a process that is refused holds up no other.
  await refuseIfCounting(db, catalogs.current, timeZone);
  await catalogs.change(async (tx, catalog) => {
    // A new user's first check-in then comes wholly before this or wholly after it.
    await lockRegistrations(tx);
    await refuseIfCounting(tx, catalog, timeZone);
    // A user who has no day yet may be checking in just now, under the old zone.
    if ((await readCounters(tx)).slots > 0) changeZone(tx, catalog, timeZone, nowMs);
    else writeSettings(tx, { timeZone });
  });
}
