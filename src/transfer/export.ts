// Exports days, users or the ledger. Each page is read in a snapshot of its own, so that a slow reader holds nothing up.
import { stringify } from 'csv-stringify/sync';
import { ENTRY_COLUMNS, type FlatEntry, linesOf } from '../books/columns.js';
import { allEntriesIn, asListed, type Listing, lastGoneDay, openListing, type UserEntry } from '../books/entries.js';
import { sumOfUnlisted } from '../books/sums.js';
import type { BookParts } from '../books/up-to-date.js';
import { carriedEntryOf } from '../members/ledger.js';
import type { Reader } from '../members/reader.js';
import { batchesOf, chunksOf } from '../plumbing/collections.js';
import { textStaysText } from '../plumbing/csv-cells.js';
import { invalid, invalidField } from '../plumbing/errors.js';
import { bookedDayAt, type Source } from '../rules/program/source.js';
import { markedDaysOf } from '../rules/views/calendar.js';
import { statusOf } from '../rules/views/status.js';
import { scanMembers } from '../sql/members.js';
import { addChanges } from '../store/carried.js';
import { type LoadedMember, wholeMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { earlier, FIRST_DAY, formatDay, LAST_DAY, NO_START } from '../time/days.js';
import { DAY_COLUMNS, guardedId } from './id-cells.js';
import { type Export, ledgerFields } from './options.js';

/** Users whose days are turned into text at once. */
const USERS_PER_PIECE = 50;
const ENTRIES_PER_PIECE = 1000;

interface Parts extends BookParts {
  reader: Reader;
}

interface Item {
  user: string | null;
}

interface Contents<Row extends Item> {
  columns: string[];
  pages(parts: Parts, source: Source, options: Export): AsyncIterable<Row[]>;
  /** For a row that takes several lines in a CSV file or a workbook. */
  flatten?(row: Row): Item[];
}

async function* storedMembersOf({ db }: Store, source: Source): AsyncGenerator<LoadedMember[]> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: LoadedMember[] = await db.snapshot(async (tx) =>
      wholeMembers(tx, (await scanMembers(tx, source.id, after).next()).value ?? []),
    );
    yield page;
    after = page.at(-1)?.user;
  }
}

const days: Contents<Item> = {
  columns: DAY_COLUMNS,
  async *pages({ store }, source) {
    const { rules } = source;
    for await (const page of storedMembersOf(store, source)) {
      for (const members of chunksOf(page, USERS_PER_PIECE)) {
        yield members.flatMap(({ user, stored: { member } }) => {
          return markedDaysOf(member, rules, store.nowMs()).map(({ day, mark }) => ({ user, day, mark }));
        });
      }
    }
  },
};

const users: Contents<Item> = {
  columns: ['user', 'streak', 'longestStreak', 'totalDays', 'monthDays', 'lastDay', 'timeZone', 'balances'],
  async *pages({ store, reader }, source) {
    for await (const page of storedMembersOf(store, source)) {
      const rows = page.map(async ({ user, stored }) => {
        const status = await reader.answerFor(source, user, stored.member, (member, rules) =>
          statusOf(user, member, rules, store.nowMs()),
        );
        const { streak, longestStreak, totalDays, monthDays, lastDay, timeZone, balances } = status;
        return { user, streak, longestStreak, totalDays, monthDays, lastDay, timeZone, balances };
      });
      yield await Promise.all(rows);
    }
  },
};

async function* sumsOfUsers(store: Store, listing: Listing): AsyncGenerator<UserEntry> {
  for (const source of listing.sources) {
    for await (const page of storedMembersOf(store, source)) {
      for (const row of page) {
        const entry = carriedEntryOf(listing.catalog.settings, row);
        if (!entry) continue;
        const bookedOn = formatDay(earlier(bookedDayAt(source, row.stored.carriedAtMs), listing.range.to));
        yield { user: row.user, program: source.name, bookedOn, entry: asListed(listing, source, entry) };
      }
    }
  }
}

/** The entries from the very first, with sums for those that are gone, so that they add up to what is outstanding. */
async function* withSums(store: Store, listing: Listing, entries: AsyncIterable<UserEntry>): AsyncGenerator<UserEntry> {
  const gone = await lastGoneDay(store, listing);
  const lastDay = earlier(gone, listing.range.to);
  const lastBookedOn = gone === NO_START ? '' : formatDay(lastDay);
  const listed = new Map<string, number>();
  // A user's sum cannot be divided by day, so it fits only a range that has all the days that it can stand for.
  for await (const item of gone === lastDay ? sumsOfUsers(store, listing) : []) {
    addChanges(listed, item.entry.changes);
    yield item;
  }
  for await (const item of entries) {
    // The sums here hold what deleted programs moved, so the sums of those programs would count it twice.
    if (item.entry.kind === 'carried_forward') continue;
    if (item.bookedOn <= lastBookedOn) addChanges(listed, item.entry.changes);
    yield item;
  }
  const rest = lastBookedOn && (await sumOfUnlisted(store.reads, listing, lastDay, listed));
  if (rest) yield rest;
}

const ledger: Contents<FlatEntry> = {
  columns: [...ENTRY_COLUMNS],
  async *pages(parts, { name: program }, { from, to = formatDay(LAST_DAY), own, onPartial }) {
    const { store } = parts;
    const listing = await openListing(parts, { program, from: from ?? formatDay(FIRST_DAY), to, own });
    const entries = allEntriesIn(store, listing, onPartial);
    const all = from === undefined ? withSums(store, listing, entries) : entries;
    for await (const items of batchesOf(all, ENTRIES_PER_PIECE))
      yield items.map(({ entry, ...item }) => ({ ...item, ...entry }));
  },
  flatten: linesOf,
};

async function* cellsOf({ columns, flatten }: Contents<Item>, pages: AsyncIterable<Item[]>): AsyncGenerator<unknown[]> {
  yield columns;
  for await (const rows of pages) {
    for (const line of flatten ? rows.flatMap(flatten) : rows)
      yield columns.map((column) => line[column as keyof Item]);
  }
}

function csvOf({ columns, flatten }: Contents<Item>, rows: Item[]): string {
  const lines = (flatten ? rows.flatMap(flatten) : rows).map((line) => ({
    ...line,
    user: line.user && guardedId(line.user),
  }));
  return stringify(lines, { columns, ...textStaysText });
}

export async function* exportFile(
  parts: Parts,
  what: 'days' | 'ledger' | 'users',
  options: Export,
): AsyncGenerator<string | Uint8Array> {
  const [{ store }, { program, event, format }] = [parts, options];
  const misplaced = Object.keys(ledgerFields).find((name) => options[name as keyof Export] !== undefined);
  if (misplaced && what !== 'ledger')
    throw invalidField(['options', misplaced], 'is only for the ledger. Leave it out.');
  if (event !== undefined && program !== undefined) throw invalid('Give a program or an event, not both.');
  if (event !== undefined && what === 'ledger') throw invalid('An event has no ledger. Give a program.');
  await store.catalogs.latest();
  const source = await store.catalogs.source(event ?? program ?? 'daily', event === undefined ? 'program' : 'event');
  const contents: Contents<Item> = { days, ledger, users }[what];
  const pages = contents.pages(parts, source, options);

  if (format === 'xlsx') return yield* (await import('./write-workbook.js')).workbookOf(what, cellsOf(contents, pages));
  // The header waits for the first page, so that an export that is refused has written nothing.
  let header = format === 'csv' ? stringify([contents.columns]) : '';
  for await (const rows of pages) {
    if (rows.length === 0) continue;
    if (header) yield header;
    header = '';
    yield format === 'csv' ? csvOf(contents, rows) : rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  }
  if (header) yield header;
}
