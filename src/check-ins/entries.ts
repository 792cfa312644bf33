import { formatDay } from '../core/days.js';
import type { LedgerEntry } from '../core/results.js';
import type { Slot } from '../core/slots.js';
import type { EntryRow } from '../sql/ledger.js';

/** Unique across databases, so that a receiver of webhooks can drop repeats by id alone. */
export function entryId(installation: string, source: number, slot: Slot, version: number): string {
  return `${installation}_${source}_${slot}_${version}`;
}

let lastInstant = { ms: 0, text: new Date(0).toISOString() };

/** The calls of a batch mostly share their millisecond. */
function formatInstant(ms: number): string {
  if (ms !== lastInstant.ms) lastInstant = { ms, text: new Date(ms).toISOString() };
  return lastInstant.text;
}

export function ledgerEntryOf(installation: string, row: EntryRow): LedgerEntry {
  const entry: LedgerEntry = {
    id: entryId(installation, row.source, row.slot, row.link.version),
    at: formatInstant(row.atMs),
    kind: row.kind,
    changes: row.changes,
  };
  if (row.day !== null) entry.day = formatDay(row.day);
  if (row.note !== null) entry.note = row.note;
  return entry;
}
