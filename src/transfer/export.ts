// Reads a page at a time, each in a snapshot of its own, so that a slow reader holds nothing up.
import { stringify } from 'csv-stringify/sync';
import { nameField, oneOf, parse, strict } from '../input/fields.js';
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
import { DAY_COLUMNS, guardedId } from './files/id-cells.js';

const exportOptions = strict({
  program: nameField.optional(),
  event: nameField.optional(),
  format: oneOf(['csv', 'jsonl', 'xlsx']).default('csv'),
});

/** Users whose days are turned into text at once. */
const USERS_PER_PIECE = 50;

interface Item {
  user: string;
}

interface Sheet<Row extends Item> {
  columns: string[];
  pages(store: Store, source: Source, reader: Reader): AsyncIterable<Row[]>;
  /** Its lines in a CSV file or a workbook, where that is not the row itself. */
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

const days: Sheet<Item> = {
  columns: DAY_COLUMNS,
  async *pages(store, source) {
    const { rules } = source;
    for await (const page of storedMembersOf(store, source)) {
      for (const accounts of chunksOf(page, USERS_PER_PIECE)) {
        yield accounts.flatMap(({ user, stored: { member } }) => {
          return markedDaysOf(member, rules, store.nowMs()).map(({ day, mark }) => ({ user, day, mark }));
        });
      }
    }
  },
};

const users: Sheet<Item> = {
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

const ledger: Sheet<Item & LedgerEntry> = {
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

async function* cellsOf(sheet: Sheet<Item>, pages: AsyncIterable<Item[]>): AsyncGenerator<unknown[]> {
  const { columns, flatten = (row) => [row] } = sheet;
  yield columns;
  for await (const rows of pages) {
    for (const line of rows.flatMap(flatten)) yield columns.map((column) => line[column as keyof Item]);
  }
}

export async function* exportFile(
  store: Store,
  reader: Reader,
  what: unknown,
  given: unknown,
): AsyncGenerator<string | Uint8Array> {
  const { program, event, format } = parse(exportOptions, given, 'options');
  const sheet: Sheet<Item> = { days, ledger, users }[parse(oneOf(['days', 'ledger', 'users']), what, 'what')];
  if (event !== undefined && program !== undefined) throw invalid('Give a program or an event, not both.');
  if (event !== undefined && what === 'ledger') throw invalid('An event has no ledger. Give a program.');
  await store.catalogs.latest();
  const source = await store.catalogs.source(event ?? program ?? 'daily', event === undefined ? 'program' : 'event');

  const { columns, flatten = (row) => [row] } = sheet;
  if (format === 'xlsx') {
    const { workbookOf } = await import('./write-workbook.js');
    return yield* workbookOf(String(what), cellsOf(sheet, sheet.pages(store, source, reader)));
  }
  if (format === 'csv') yield stringify([columns]);
  for await (const rows of sheet.pages(store, source, reader)) {
    if (rows.length === 0) continue;
    if (format === 'jsonl') yield rows.map((row) => `${JSON.stringify(row)}\n`).join('');
    else {
      const lines = rows.flatMap(flatten).map((line) => ({ ...line, user: guardedId(line.user) }));
      yield stringify(lines, { columns, ...textStaysText });
    }
  }
}
