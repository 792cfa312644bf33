import type { Slot } from '../formats/slots.js';
import type { Decision } from '../rules/decision.js';
import { withheldIn } from '../rules/entry-details.js';
import { traitsOf } from '../rules/entry-kinds.js';
import type { LedgerEntry } from '../rules/results.js';
import { damageOf, type EntryRow } from '../sql/ledger.js';
import type { Settings } from '../sql/settings.js';
import type { OpenRow } from '../store/changes.js';
import { formatDay, later, utcDayOf } from '../time/days.js';
import type { Write } from './write.js';

/**
 * Unique across databases, so that a receiver of webhooks can drop repeats by id alone. A restore of a backup hands out
 * slots and versions a second time, so the id also holds the real time of the write.
 */
export function entryId(
  { installation, detachedFrom }: Settings,
  source: number,
  slot: Slot,
  version: number,
  writtenMs: number | null,
): string {
  const writtenBy = detachedFrom?.find(({ atMs }) => (writtenMs ?? 0) < atMs)?.installation ?? installation;
  // V8 keeps a template string as a tree of its pieces, five times the size of this flat one, until the commit is answered.
  return [writtenMs === null ? writtenBy : writtenBy + inBase36(writtenMs), source, slot, version].join('_');
}

/** Caches the latest text, since the calls of a batch are mostly of the same millisecond. */
function remembering(format: (ms: number) => string): (ms: number) => string {
  let last = { ms: 0, text: format(0) };
  return (ms) => {
    if (ms !== last.ms) last = { ms, text: format(ms) };
    return last.text;
  };
}

const formatInstant = remembering((ms) => new Date(ms).toISOString());
const inBase36 = remembering((ms) => ms.toString(36));

export function ledgerEntryOf(settings: Settings, row: EntryRow): LedgerEntry {
  if (row.isDamaged) throw damageOf(row);
  const entry: LedgerEntry = {
    id: entryId(settings, row.source, row.slot, row.link.version, row.writtenMs),
    at: formatInstant(row.atMs),
    kind: row.kind,
    changes: row.changes,
  };
  if (row.day !== null) entry.day = formatDay(row.day);
  if (row.note !== null) entry.note = row.note;
  if (!row.details) return entry;
  const { range, goal, privateNote, actor, key, repaid } = row.details;
  if (range) [entry.from, entry.to] = [formatDay(range.from), formatDay(range.to)];
  if (goal !== undefined) entry.goal = goal;
  if (privateNote !== undefined) entry.privateNote = privateNote;
  if (actor !== undefined) entry.actor = actor;
  if (key !== undefined) entry.key = key;
  if (repaid) entry.repaid = Object.fromEntries(repaid);
  const withheld = withheldIn(row.details);
  if (withheld.length > 0) entry.withheld = withheld;
  return entry;
}

/** The entry that a decision adds to a member's ledger, if any. */
export function nextEntryRow(write: Write, { source, row, stored }: OpenRow, decision: Decision): EntryRow | undefined {
  if (!decision.entry) return undefined;
  const today = utcDayOf(write.nowMs);
  const { actor, privateNote } = write;
  const key = write.idempotency?.keptKey;
  return {
    source: source.id,
    slot: row.slot,
    // Even if a clock went back, an entry is never filed under an earlier day than the one before it.
    link: { day: later(stored.ledgerDay ?? today, today), version: stored.version + 1 },
    previousDay: stored.ledgerDay,
    atMs: write.nowMs,
    writtenMs: Date.now(),
    kind: decision.entry,
    day: traitsOf(decision.entry).hasDay ? (decision.day ?? null) : null,
    changes: decision.changes,
    details:
      (actor ?? privateNote ?? key) === undefined
        ? (decision.details ?? null)
        : { ...decision.details, actor, privateNote, key },
    rulesVersion: source.version,
    note: write.note ?? null,
  };
}
