// The ledger entries of all of a program's users, by day.

import { z } from 'zod';
import { FIRST_SLOT, LAST_SLOT, type Slot } from '../formats/slots.js';
import { parseRange } from '../input/fields.js';
import { nextCursor, text } from '../input/shapes.js';
import { ledgerEntryOf } from '../members/entries.js';
import { AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { entryShape } from '../rules/results.js';
import { type LedgerPosition, scanEntries } from '../sql/ledger.js';
import { readUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

const userEntryShape = z.object({ user: text, entry: entryShape });
export interface UserEntry extends z.infer<typeof userEntryShape> {}

export const entryPageShape = z.object({ entries: z.array(userEntryShape), nextCursor });
export interface EntryPage extends z.infer<typeof entryPageShape> {}

/** The day, slot and version of the last entry of a page. */
export const ENTRY_CURSOR = /^\d{1,6}-\d{1,10}-\d{1,15}$/;

interface EntryQuery {
  program: string;
  from: string;
  to: string;
  cursor?: string | null;
}

function positionOf(cursor: string): LedgerPosition {
  const [day, slot, version] = cursor.split('-').map(Number) as [EpochDay, number, number];
  return { day, slot: Math.min(slot, LAST_SLOT) as Slot, version };
}

/** Each entry with the cursor that goes on after it. */
export async function* entriesIn(
  store: Store,
  { program, cursor, ...days }: EntryQuery,
  pageSize?: number,
): AsyncGenerator<[UserEntry, cursor: string]> {
  const { from, to } = parseRange(days);
  const { id } = await store.catalogs.source(program, 'program');
  const position = cursor ? positionOf(cursor) : null;
  const after = position && position.day >= from ? position : { day: from, slot: FIRST_SLOT, version: 0 };
  for await (const page of scanEntries(store.reads, id, { after, through: to, pageSize })) {
    const users = await readUsers(store.reads, [...new Set(page.map(({ slot }) => slot))]);
    for (const row of page) {
      const user = users.get(row.slot);
      // A user can be erased between the two reads.
      if (user === undefined) continue;
      const entry = ledgerEntryOf(store.catalogs.current.settings, row);
      yield [{ user, entry }, `${row.link.day}-${row.slot}-${row.link.version}`];
    }
  }
}

export async function entriesPage(store: Store, query: EntryQuery, limit: number): Promise<EntryPage> {
  const page: EntryPage = { entries: [], nextCursor: null };
  const size = new AnswerSize();
  for await (const [item, next] of entriesIn(store, query, ENTRIES_AT_ONCE)) {
    if (page.entries.length === limit || !size.fits(item)) return page;
    page.entries.push(item);
    page.nextCursor = next;
  }
  return { ...page, nextCursor: null };
}
