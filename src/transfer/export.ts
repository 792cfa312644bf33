// Exports days, users or the ledger. Each page is read in a snapshot of its own, so that a slow reader holds nothing up.
import { stringify } from 'csv-stringify/sync';
import { ledgerEntryOf } from '../members/entries.js';
import { carriedEntryOf } from '../members/ledger.js';
import type { Reader } from '../members/reader.js';
import { chunksOf } from '../plumbing/collections.js';
import { textStaysText } from '../plumbing/csv-cells.js';
import { invalid } from '../plumbing/errors.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry } from '../rules/results.js';
import { markedDaysOf } from '../rules/views/calendar.js';
import { statusOf } from '../rules/views/status.js';
import { scanEntries } from '../sql/ledger.js';
import { scanMembers } from '../sql/members.js';
import { readUsers } from '../sql/users.js';
import { type LoadedMember, wholeMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { DAY_COLUMNS, guardedId } from './id-cells.js';
import type { Export } from './options.js';

/** Users whose days are turned into text at once. */
const USERS_PER_PIECE = 50;

interface Item {
  user: string;
}

interface Contents<Row extends Item> {
  columns: string[];
  pages(store: Store, source: Source, reader: Reader): AsyncIterable<Row[]>;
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
  async *pages(store, source) {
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
  async *pages(store, source, reader) {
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

const ledger: Contents<Item & LedgerEntry> = {
  columns: ['user', 'id', 'at', 'kind', 'day', 'asset', 'amount', 'rule', 'note'],
  async *pages(store, source) {
    const { settings } = store.catalogs.current;
    for await (const page of storedMembersOf(store, source)) {
      yield page.flatMap((row) => {
        const entry = carriedEntryOf(settings, row);
        return entry ? { user: row.user, ...entry } : [];
      });
    }
    for await (const entries of scanEntries(store.db, source.id)) {
      const names = await readUsers(store.db, [...new Set(entries.map(({ slot }) => slot))]);
      yield entries.flatMap((entry) => {
        // A user can be erased between the two reads.
        const user = names.get(entry.slot);
        return user === undefined ? [] : { user, ...ledgerEntryOf(settings, entry) };
      });
    }
  },
  flatten: (entry) => (entry.changes.length > 0 ? entry.changes.map((change) => ({ ...entry, ...change })) : [entry]),
};

async function* cellsOf({ columns, flatten }: Contents<Item>, pages: AsyncIterable<Item[]>): AsyncGenerator<unknown[]> {
  yield columns;
  for await (const rows of pages) {
    for (const line of flatten ? rows.flatMap(flatten) : rows)
      yield columns.map((column) => line[column as keyof Item]);
  }
}

function csvOf({ columns, flatten }: Contents<Item>, rows: Item[]): string {
  const lines = (flatten ? rows.flatMap(flatten) : rows).map((line) => ({ ...line, user: guardedId(line.user) }));
  return stringify(lines, { columns, ...textStaysText });
}

export async function* exportFile(
  store: Store,
  reader: Reader,
  what: 'days' | 'ledger' | 'users',
  { program, event, format }: Export,
): AsyncGenerator<string | Uint8Array> {
  if (event !== undefined && program !== undefined) throw invalid('Give a program or an event, not both.');
  if (event !== undefined && what === 'ledger') throw invalid('An event has no ledger. Give a program.');
  await store.catalogs.latest();
  const source = await store.catalogs.source(event ?? program ?? 'daily', event === undefined ? 'program' : 'event');
  const contents: Contents<Item> = { days, ledger, users }[what];
  const pages = contents.pages(store, source, reader);

  if (format === 'xlsx') return yield* (await import('./write-workbook.js')).workbookOf(what, cellsOf(contents, pages));
  if (format === 'csv') yield stringify([contents.columns]);
  for await (const rows of pages) {
    if (rows.length === 0) continue;
    yield format === 'csv' ? csvOf(contents, rows) : rows.map((row) => `${JSON.stringify(row)}\n`).join('');
  }
}
