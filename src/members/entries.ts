import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import type { Decision } from '../rules/decision.js';
import { shownDraw, withheldIn } from '../rules/entry-details.js';
import { traitsOf } from '../rules/entry-kinds.js';
import { bookedDayAt } from '../rules/program/source.js';
import type { LedgerEntry } from '../rules/results.js';
import { damageOf, type EntryRow } from '../sql/ledger.js';
import type { Settings } from '../sql/settings.js';
import type { OpenRow } from '../store/changes.js';
import { type EpochDay, earlier, formatDay, LAST_DAY, later, NO_END, utcDayOf } from '../time/days.js';
import type { Write } from './write.js';

function installationAt(detachedFrom: NonNullable<Settings['detachedFrom']>, writtenMs: number): string | undefined {
  return detachedFrom.find(({ atMs }) => writtenMs < atMs)?.installation;
}

/** The calls of a batch are mostly of the same millisecond, so the latest text is kept. */
let latestStart = { installation: '', writtenMs: null as number | null, source: 0, text: '' };

function idStart(installation: string, writtenMs: number | null, source: number): string {
  if (latestStart.writtenMs !== writtenMs || latestStart.source !== source || latestStart.installation !== installation)
    latestStart = {
      installation,
      writtenMs,
      source,
      text: `${installation}${writtenMs?.toString(36) ?? ''}_${source}_`,
    };
  return latestStart.text;
}

/**
 * Unique across databases, so that a receiver of webhooks can drop repeats by id alone. A restore of a backup hands out
 * slots and versions a second time, so the id also holds the real time of the write.
 */
export function entryId(
  { installation, detachedFrom }: Settings,
  { source, slot, link, writtenMs, bookedDay }: Pick<EntryRow, 'source' | 'slot' | 'link' | 'writtenMs' | 'bookedDay'>,
): string {
  const writtenBy = (detachedFrom && installationAt(detachedFrom, writtenMs ?? 0)) ?? installation;
  // V8 keeps a long text as a tree of its pieces. With the short end joined first, an id is one node on a start that it shares.
  const end = `${slot}_${link.version}`;
  const id = idStart(writtenBy, writtenMs, source) + end;
  // An id leads to its row, so it names the day under which that is filed if the time does not. Older ids stay as they were.
  return bookedDay === null || link.day === utcDayOf(writtenMs ?? 0) ? id : `${id}_${link.day}`;
}

const ENTRY_ID =
  /^[\da-f]{8}(?<time>[\da-z]{0,9})_(?<source>\d{1,6})_(?<slot>\d{1,10})_(?<version>\d{1,15})(?:_(?<day>\d{1,5}))?$/;

/** Where the entry with an id would be. Null if no entry can have that id. */
export function parseEntryId(id: string): (EntryLink & { source: number; slot: Slot }) | null {
  const { time, source, slot, version, day } = ENTRY_ID.exec(id)?.groups ?? {};
  if (!version) return null;
  const filedDay = day ? (Number(day) as EpochDay) : utcDayOf(Number.parseInt(time || '0', 36));
  return {
    source: Number(source),
    slot: Number(slot) as Slot,
    version: Number(version),
    day: earlier(filedDay, LAST_DAY),
  };
}

let latestInstant = { ms: Number.NaN, text: '' };

function formatInstant(ms: number): string {
  if (latestInstant.ms !== ms) latestInstant = { ms, text: new Date(ms).toISOString() };
  return latestInstant.text;
}

export function ledgerEntryOf(settings: Settings, row: EntryRow): LedgerEntry {
  if (row.isDamaged) throw damageOf(row);
  const entry: LedgerEntry = {
    id: entryId(settings, row),
    at: formatInstant(row.atMs),
    kind: row.kind,
    changes: row.changes,
  };
  if (row.day !== null) entry.day = formatDay(row.day);
  if (row.note !== null) entry.note = row.note;
  if (!row.details) return entry;
  const { range, goal, privateNote, actor, key, repaid, task = row.details.undoneTask, sale, reverses } = row.details;
  if (range) [entry.from, entry.to] = [formatDay(range.from), formatDay(range.to)];
  if (goal !== undefined) entry.goal = goal;
  if (row.details.place !== undefined) entry.place = row.details.place;
  if (task) [entry.task, entry.times] = [task.id, task.times];
  if (sale) [entry.item, entry.quantity] = [sale.item, Math.abs(sale.quantity)];
  if (reverses) entry.reverses = reverses;
  if (privateNote !== undefined) entry.privateNote = privateNote;
  if (actor !== undefined) entry.actor = actor;
  if (key !== undefined) entry.key = key;
  if (repaid) entry.repaid = Object.fromEntries(repaid);
  if (row.details.draws?.length) entry.draws = row.details.draws.map(shownDraw);
  const withheld = withheldIn(row.details);
  if (withheld.length > 0) entry.withheld = withheld;
  return entry;
}

/** The entry that a decision adds to a member's ledger, if any. */
export function nextEntryRow(
  write: Write,
  { source, row, stored }: OpenRow,
  decision: Decision,
  walletVersion: number | null = null,
): EntryRow | undefined {
  if (!decision.entry) return undefined;
  const bookedDay = decision.bookedDay ?? bookedDayAt(source, write.nowMs);
  // An expiry can be written long after its day. It is filed under that day, where a reader of the books looks for it.
  const today = earlier(utcDayOf(write.nowMs), decision.bookedDay ?? NO_END);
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
    // V8 is slow to add fields to a copy that a spread has made, and every write with a key for money comes here.
    details:
      (actor ?? privateNote ?? key) === undefined
        ? (decision.details ?? null)
        : Object.assign({}, decision.details, { actor, privateNote, key }),
    rulesVersion: source.version,
    note: write.note ?? null,
    bookedDay,
    walletVersion,
  };
}
