// The ledger entries of all users, by the days and the programs of the rewards report, so that they add up to its rows.

import { z } from 'zod';
import { filedDaysOf } from '../formats/booked-parts.js';
import { FIRST_SLOT, LAST_SLOT, type Slot } from '../formats/slots.js';
import { parseRange } from '../input/fields.js';
import { dayText, nextCursor, text } from '../input/shapes.js';
import { ledgerEntryOf } from '../members/entries.js';
import { AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import type { Source } from '../rules/program/source.js';
import { entryShape, type LedgerEntry } from '../rules/results.js';
import { firstNotedDay, lastNotedDay, readNotes } from '../sql/books.js';
import { firstErasedDay } from '../sql/erased-entries.js';
import type { Place } from '../sql/ledger-rows.js';
import { nextFiledDay } from '../sql/ledger-scan.js';
import { type Catalog, ownerOf, programsOfWallet } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import {
  type DayRange,
  daysIn,
  type EpochDay,
  earlier,
  formatDay,
  later,
  NO_END,
  NO_START,
  plus,
  utcDayOf,
} from '../time/days.js';
import { scanBookedDay } from './booked-entries.js';
import { sumsOfDeleted } from './sums.js';
import { type BookParts, requireSwept } from './up-to-date.js';
import { isInBooksOf } from './wallet-books.js';

const userEntryShape = z.object({
  user: text.nullable().describe('Null for a user who was erased, and for the sum of a program that was deleted.'),
  program: text,
  bookedOn: dayText.describe('The day on which the rewards report has it.'),
  entry: entryShape,
});
export interface UserEntry extends z.infer<typeof userEntryShape> {}

export const entryPageShape = z.object({
  entries: z.array(userEntryShape),
  nextCursor,
  wholeFrom: dayText.nullable().describe('Entries before this day are missing from the range. Null if none are.'),
});
export interface EntryPage extends z.infer<typeof entryPageShape> {}

/** The booked day, source, slot and version of the last entry of a page. */
export const ENTRY_CURSOR = /^\d{1,6}-\d{1,6}-\d{1,10}-\d{1,15}$/;

export interface EntryQuery {
  program: string;
  from: string;
  to: string;
  /** Leaves out the other programs of its wallet. */
  own?: boolean;
  cursor?: string | null;
  /** Throws if the caller may not see the entries of one of the wallet's other programs. */
  requireReach?(program: string): void;
}

interface Position extends Place {
  day: EpochDay;
  source: number;
}

const START: Place = { slot: FIRST_SLOT, version: 0 };

function positionOf(cursor: string): Position {
  const [day, source, slot, version] = cursor.split('-').map(Number) as [EpochDay, number, number, number];
  return { day, source, slot: Math.min(slot, LAST_SLOT) as Slot, version };
}

/** What a query lists. */
export interface Listing {
  catalog: Catalog;
  /** The one that was asked for. */
  program: Source;
  /** Those whose entries are listed, lowest first. */
  sources: Source[];
  isWholeWallet: boolean;
  range: DayRange;
  after: Position;
}

/** Checks a query, and makes sure that the books have all that it needs. */
export async function openListing(parts: BookParts, query: EntryQuery): Promise<Listing> {
  const { store, dueExpiries } = parts;
  const range = parseRange(query);
  await store.catalogs.latest();
  const program = await store.catalogs.source(query.program, 'program');
  const catalog = store.catalogs.current;
  const isOwner = program.wallet === program.id;
  const isWholeWallet = isOwner && !query.own;
  const sources = isWholeWallet ? programsOfWallet(catalog, program.id).sort((a, b) => a.id - b.id) : [program];
  for (const { name } of sources) query.requireReach?.(name);

  const ids = sources.map(({ id }) => id);
  if (range.from <= utcDayOf(catalog.settings.migration5.atMs) + 1) await requireSwept(parts, 'note_old_entries', ids);
  const foundExpiries = isOwner && (await dueExpiries.writeThrough(program, range.to));
  // The notes that lead to stray entries come through the outbox.
  if (foundExpiries || !query.cursor) await store.sync.flush();
  const position = query.cursor ? positionOf(query.cursor) : null;
  const after = position && position.day >= range.from ? position : { day: range.from, source: 0, ...START };
  return { catalog, program, sources, isWholeWallet, range, after };
}

/** The last booked day that lacks entries, or `NO_START` if none does from the range's first on. */
export async function lastGoneDay({ reads }: Store, { sources, range }: Listing): Promise<EpochDay> {
  const days = await Promise.all(sources.map(({ id }) => lastNotedDay(reads, id, 'gone', range.from)));
  return days.reduce<EpochDay>((latest, day) => later(latest, day ?? NO_START), NO_START);
}

/** Ask it after the entries have been read, since entries can be dropped meanwhile. */
async function wholeFromOf(store: Store, listing: Listing): Promise<string | null> {
  const last = await lastGoneDay(store, listing);
  return last === NO_START ? null : formatDay(plus(last, 1));
}

export function asListed({ program }: Listing, source: Source, entry: LedgerEntry): LedgerEntry {
  return { ...entry, changes: entry.changes.filter(({ asset }) => isInBooksOf(program, { source: source.id, asset })) };
}

/** The first booked day from `from` on that may have entries of a program. */
async function nextBookedDay({ reads }: Store, source: number, from: EpochDay): Promise<EpochDay> {
  const near = filedDaysOf(from, null);
  const [filed = NO_END, noted = NO_END, erased = NO_END] = await Promise.all([
    nextFiledDay(reads, source, near.from),
    firstNotedDay(reads, source, from),
    firstErasedDay(reads, source, from),
  ]);
  return [later(from, plus(filed, from - near.to)), noted, erased].reduce(earlier);
}

/** By booked day, program and user, oldest first. Each entry comes with the cursor that goes on after it. */
export async function* entriesIn(
  store: Store,
  listing: Listing,
  pageSize?: number,
): AsyncGenerator<[UserEntry, cursor: string]> {
  const { reads } = store;
  const { catalog, program, sources, range, after } = listing;
  const { rules } = ownerOf(catalog, program);
  const otherClockUntil = (await lastNotedDay(reads, program.wallet, 'otherClock', after.day)) ?? NO_START;

  async function* entriesOf(source: Source, day: EpochDay): AsyncGenerator<[UserEntry, string]> {
    const bookedOn = formatDay(day);
    const start = day === after.day && source.id === after.source ? after : START;
    const notes = await readNotes(reads, source.id, day);
    const strays = notes.flatMap(({ movement, rule }) => (movement === 'stray' ? (Number(rule) as EpochDay) : []));
    const filedDays = [...new Set([...daysIn(filedDaysOf(day, day > otherClockUntil ? rules : null)), ...strays])];
    for await (const page of scanBookedDay(reads, catalog, { source, day, filedDays, after: start, pageSize })) {
      for (const row of page) {
        const entry = asListed(listing, source, ledgerEntryOf(catalog.settings, row));
        const item = { user: row.user, program: source.name, bookedOn, entry };
        yield [item, `${day}-${source.id}-${row.slot}-${row.link.version}`];
      }
    }
    if (!listing.isWholeWallet) return;
    // These come after all users, with a deleted program's number in the place of a version.
    for (const [id, item] of await sumsOfDeleted(reads, catalog, source, day, notes))
      if (start.slot < LAST_SLOT || id > start.version) yield [item, `${day}-${source.id}-${LAST_SLOT}-${id}`];
  }

  const nextDays = await Promise.all(sources.map(({ id }) => nextBookedDay(store, id, after.day)));
  for (let day = nextDays.reduce(earlier); day <= range.to; day = nextDays.reduce(earlier)) {
    for (const [index, source] of sources.entries()) {
      if (nextDays[index] !== day) continue;
      if (day > after.day || source.id >= after.source) yield* entriesOf(source, day);
      nextDays[index] = day < range.to ? await nextBookedDay(store, source.id, plus(day, 1)) : NO_END;
    }
  }
}

/** `onPartial` is told, after the last entry, from when they are whole if any are missing. */
export async function* allEntriesIn(
  store: Store,
  listing: Listing,
  onPartial: ((wholeFrom: string) => void) | undefined,
): AsyncGenerator<UserEntry> {
  for await (const [item] of entriesIn(store, listing)) yield item;
  const wholeFrom = onPartial && (await wholeFromOf(store, listing));
  if (wholeFrom) onPartial(wholeFrom);
}

export async function entriesPage(parts: BookParts, query: EntryQuery, limit: number): Promise<EntryPage> {
  const listing = await openListing(parts, query);
  const entries: UserEntry[] = [];
  const size = new AnswerSize();
  let lastCursor: string | null = null;
  let nextCursor: string | null = null;
  for await (const [item, cursor] of entriesIn(parts.store, listing, ENTRIES_AT_ONCE)) {
    if (entries.length === limit || !size.fits(item)) {
      nextCursor = lastCursor;
      break;
    }
    entries.push(item);
    lastCursor = cursor;
  }
  return { entries, nextCursor, wholeFrom: await wholeFromOf(parts.store, listing) };
}
