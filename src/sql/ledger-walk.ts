// One user's entries, newest first, from rows and from packs.

import type { PackedRow } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { type DayRange, daysIn, earlier, firstDayOf, lastDayOf, monthOf, plus } from '../time/days.js';
import { IN_PARTITION, keyByKey, type Queries, userSql } from './database.js';
import { PackQueue } from './ledger-pack-queue.js';
import { firstDayIn, lastDayIn, listPacks, PACKS_AT_ONCE, type Pack, packedMonthBefore } from './ledger-packs.js';
import { byPlace, type EntryRow, entryIn, inOrder, placeOf } from './ledger-rows.js';
import { tables } from './tables.js';

/** The months that one query covers, counted back. A page of a daily user's entries then takes one or two queries. */
const MONTHS_BACK = [0, 1, 2];

/** An entry that `isNewer` than a pack is then newer than all the packs after it too. */
function newestFirst(a: Pack, b: Pack): number {
  return lastDayIn(b) - lastDayIn(a) || byPlace(b.last, a.last);
}

/** Whether an entry is surely newer than all that its user can have in a pack. */
function isNewer(entry: EntryRow, pack: Pack): boolean {
  return (entry.link.day - lastDayIn(pack) || byPlace(placeOf(entry), pack.last)) > 0;
}

/** The packs of single days have few entries of each user, so one query opens them all. A pack of one user fills a page. */
function countToOpen([first, ...rest]: readonly Pack[]): number {
  const isOpenedWithFirst = ({ month, slots }: Pack): boolean => month === first?.month && slots.length > 1;
  const end = rest.findIndex((pack) => !isOpenedWithFirst(pack));
  return Math.min(1 + (end < 0 ? rest.length : end), PACKS_AT_ONCE);
}

/** The entries before a link in its month and the two before, or the newest of them if there are over `pageSize` rows. */
async function* lookBack(
  queries: Queries,
  source: number,
  slot: Slot,
  { day, version }: EntryLink,
  pageSize: number,
): AsyncGenerator<EntryRow> {
  const months = MONTHS_BACK.map((back) => plus(monthOf(day), -back));
  const days = daysIn({ from: firstDayOf(plus(monthOf(day), 1 - months.length)), to: day }).reverse();
  const select = userSql`SELECT * FROM ${tables.ledger}
    WHERE ${IN_PARTITION} AND source = ${source} AND filed_day IN ${days}
    AND slot = ${slot} AND version < ${version} ORDER BY filed_day DESC, version DESC LIMIT ${pageSize}`;
  const rows = await queries.all<PackedRow>(keyByKey(select, pageSize));
  const daysOf = ({ month }: Pack): DayRange => ({ from: firstDayOf(month), to: earlier(day, lastDayOf(month)) });
  const queue = await PackQueue.of(async () =>
    (await listPacks(queries, source, months, [slot, slot]))
      .filter((pack) => pack.slots.includes(slot) && byPlace(pack.first, { slot, version }) < 0)
      .filter((pack) => firstDayIn(pack, daysOf(pack)) !== undefined)
      .sort(newestFirst),
  );

  // After a full page there can be older rows that were not read. Packed entries that are older still must wait for them.
  const oldestVersion = rows[pageSize - 1]?.version ?? 0;
  let givenFrom = version;
  const isDue = ({ link }: EntryRow): boolean => link.version >= oldestVersion && link.version < givenFrom;
  let waiting = rows.map((row) => entryIn(source, row));
  const takeNewerThan = (pack: Pack): EntryRow[] => {
    const newer = waiting.splice(0, waiting.findLastIndex((entry) => isNewer(entry, pack)) + 1);
    givenFrom = newer.at(-1)?.link.version ?? givenFrom;
    return newer;
  };
  while (queue.next) {
    yield* takeNewerThan(queue.next);
    if (oldestVersion > 0 && waiting.length === 0) return;
    const read = await queue.read(queries, countToOpen(queue.waiting), daysOf(queue.next), (other) => other === slot);
    for (const { pack, entries } of read) {
      yield* takeNewerThan(pack);
      if (oldestVersion > 0 && waiting.length === 0) return;
      yield* entries.filter(({ isLost }) => isLost);
      waiting = inOrder([...waiting, ...entries.filter((entry) => !entry.isLost && isDue(entry))]).reverse();
    }
  }
  yield* waiting;
}

/**
 * A user's entries that are older than `before`, newest first. It holds one page of rows and a few packs. A small page grows
 * as the walk goes on.
 */
export async function* walkEntries(
  queries: Queries,
  source: number,
  slot: Slot,
  before: EntryLink,
  firstPageSize: number,
): AsyncGenerator<EntryRow> {
  const largest = Math.max(firstPageSize, ENTRIES_AT_ONCE);
  for (let { day, version } = before, pageSize = firstPageSize; ; pageSize = Math.min(2 * pageSize, largest)) {
    let last: EntryRow | undefined;
    for await (const entry of lookBack(queries, source, slot, { day, version }, pageSize)) {
      yield entry;
      if (!entry.isLost) last = entry;
    }
    if (last) {
      if (last.previousDay === null) return;
      [day, version] = [last.previousDay, last.link.version];
    } else {
      // The chain of entries broke off. Mostly the rest was dropped by age, but a lost pack can hide older packs.
      const month = await packedMonthBefore(queries, source, plus(monthOf(day), 1 - MONTHS_BACK.length));
      if (month === undefined) return;
      day = lastDayOf(month);
    }
  }
}
