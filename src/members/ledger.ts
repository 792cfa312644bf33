import type { EntryLink } from '../formats/stored-member.js';
import { AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { invalid, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { LedgerEntry, LedgerPage } from '../rules/results.js';
import type { Queries } from '../sql/database.js';
import { type EntryRow, walkEntries } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import type { Settings } from '../sql/settings.js';
import { type LoadedMember, loaded } from '../store/members.js';
import type { Store } from '../store/store.js';
import { type EpochDay, FIRST_DAY } from '../time/days.js';
import { entryId, ledgerEntryOf } from './entries.js';

function parseCursor(cursor: string): EntryLink {
  const [, day, version] = /^(\d{1,6})-(\d{1,15})$/.exec(cursor) ?? [];
  if (!day || !version)
    throw invalid(`cursor ${quote(cursor)} is not one that a ledger page gave. Pass on its nextCursor as it is.`);
  return { day: +day as EpochDay, version: +version };
}

/** The entry that stands for those dropped by age, if any were. */
export function carriedEntryOf(settings: Settings, { source, slot, stored }: LoadedMember): LedgerEntry | null {
  if (!stored.carriedAtMs) return null;
  return {
    id: entryId(settings, { source, slot, link: { day: FIRST_DAY, version: 0 }, writtenMs: null, bookedDay: null }),
    at: new Date(stored.carriedAtMs).toISOString(),
    kind: 'carried_forward',
    changes: [...stored.carried].map(([asset, amount]) => ({ asset, amount })),
  };
}

/** The link that comes just after a member's newest entry. */
export function endOfLedger({ stored }: LoadedMember): EntryLink {
  return { day: stored.ledgerDay ?? FIRST_DAY, version: stored.version + 1 };
}

/** Newest first, and with those that are damaged. */
export async function readAllEntries(queries: Queries, row: LoadedMember): Promise<EntryRow[]> {
  const entries: EntryRow[] = [];
  for await (const entry of walkEntries(queries, row.source, row.slot, endOfLedger(row), limits.pageSize))
    entries.push(entry);
  return entries;
}

/** A member's entries, newest first, each with the cursor that goes on after it. */
export async function* entriesOf(
  queries: Queries,
  settings: Settings,
  row: LoadedMember,
  pageSize: number,
  before = endOfLedger(row),
): AsyncGenerator<{ entry: LedgerEntry; cursor: string }> {
  for await (const stored of walkEntries(queries, row.source, row.slot, before, pageSize)) {
    yield { entry: ledgerEntryOf(settings, stored), cursor: `${stored.previousDay ?? 0}-${stored.link.version}` };
  }
  const carried = carriedEntryOf(settings, row);
  if (carried) yield { entry: carried, cursor: '' };
}

export function readLedger(
  { reads, catalogs }: Store,
  source: number,
  user: string,
  limit: number,
  cursor?: string,
): Promise<LedgerPage> {
  const before = cursor === undefined ? undefined : parseCursor(cursor);
  return forUser(reads, user).snapshot(async (tx) => {
    const [row] = await readMembers(tx, source, [user]);
    const entries: LedgerEntry[] = [];
    const [size, rowsAtOnce] = [new AnswerSize(), Math.min(limit + 1, ENTRIES_AT_ONCE)];
    let nextCursor: string | null = null;
    for await (const next of row ? entriesOf(tx, catalogs.current.settings, loaded(row), rowsAtOnce, before) : []) {
      if (entries.length === limit || !size.fits(next.entry)) return { entries, nextCursor };
      entries.push(next.entry);
      nextCursor = next.cursor;
    }
    return { entries, nextCursor: null };
  });
}
