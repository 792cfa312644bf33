// What a program shows of all its users together: the stock of its prizes, and their ledger entries.
import { z } from 'zod';
import { FIRST_SLOT, LAST_SLOT, type Slot } from '../formats/slots.js';
import { dayField, expecting, parse, parseRange, strict, wholeNumber } from '../input/fields.js';
import { ledgerEntryOf } from '../members/entries.js';
import { AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { limits } from '../plumbing/limits.js';
import { todayOf } from '../rules/member/member.js';
import { type LedgerPosition, scanEntries } from '../sql/ledger.js';
import { ALL_DAYS, readWins } from '../sql/stock.js';
import { readUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { DayRange, EpochDay } from '../time/days.js';
import type { EntryPage, PrizeStock, UserEntry } from './api.js';

const aCursor = expecting("a page's nextCursor");
const range = { from: dayField, to: dayField };
const rangeOptions = strict(range);
const pageOptions = strict({
  ...range,
  limit: wholeNumber(1, limits.pageSize).optional(),
  cursor: z
    .string(aCursor)
    .regex(/^\d{1,6}-\d{1,10}-\d{1,15}$/, aCursor)
    .nullish(),
});

export async function stockOf(store: Store, program: string): Promise<PrizeStock[]> {
  await store.catalogs.latest();
  const { id, rules } = await store.catalogs.source(program, 'program');
  const today = todayOf({ timeZone: null }, rules, store.nowMs()).day;
  const counts = await readWins(store.reads, id, [today]);
  return [...rules.pools.values()].flatMap(({ name: pool, prizes }) =>
    prizes.map(({ id: prize, stock: { total } }) => {
      const wonOn = (day: EpochDay): number =>
        counts.find((count) => count.day === day && count.pool === pool && count.prize === prize)?.won ?? 0;
      const won = wonOn(ALL_DAYS);
      return { pool, prize, won, wonToday: wonOn(today), left: total === undefined ? null : Math.max(0, total - won) };
    }),
  );
}

/** Each entry with the cursor that goes on after it. */
async function* entriesIn(
  store: Store,
  program: string,
  { from, to }: DayRange,
  position?: LedgerPosition,
  pageSize?: number,
): AsyncGenerator<[UserEntry, cursor: string]> {
  const { id } = await store.catalogs.source(program, 'program');
  const after = position && position.day >= from ? position : { day: from, slot: FIRST_SLOT, version: 0 };
  for await (const page of scanEntries(store.reads, id, { after, through: to, pageSize })) {
    const users = await readUsers(store.reads, [...new Set(page.map(({ slot }) => slot))]);
    for (const row of page) {
      // A user can be erased between the two reads.
      const user = users.get(row.slot);
      if (user !== undefined)
        yield [
          { user, entry: ledgerEntryOf(store.catalogs.current.settings, row) },
          `${row.link.day}-${row.slot}-${row.link.version}`,
        ];
    }
  }
}

export async function* allEntries(store: Store, program: string, options: unknown): AsyncGenerator<UserEntry> {
  for await (const [item] of entriesIn(store, program, parseRange(parse(rangeOptions, options, 'options')))) yield item;
}

export async function entriesPage(store: Store, program: string, options: unknown): Promise<EntryPage> {
  const { limit = 100, cursor, ...days } = parse(pageOptions, options, 'options');
  const [day, slot, version = 0] = cursor?.split('-').map(Number) ?? [];
  const position = cursor ? { day: day as EpochDay, slot: Math.min(slot ?? 0, LAST_SLOT) as Slot, version } : undefined;
  const page: EntryPage = { entries: [], nextCursor: null };
  const size = new AnswerSize();
  for await (const [item, next] of entriesIn(store, program, parseRange(days), position, ENTRIES_AT_ONCE)) {
    if (page.entries.length === limit || !size.fits(item)) return page;
    page.entries.push(item);
    page.nextCursor = next;
  }
  return { ...page, nextCursor: null };
}
