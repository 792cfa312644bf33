// One user's entries, newest first, from rows and from packs.

import type { PackedRow } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { daysIn, earlier, firstDayOf, lastDayOf, monthOf, plus } from '../time/days.js';
import { IN_PARTITION, keyByKey, type Queries, userSql } from './database.js';
import { listPacks, type Pack, packedMonthBefore, readPacked } from './ledger-packs.js';
import { byPlace, type EntryRow, entryIn, inOrder, placeOf } from './ledger-rows.js';
import { tables } from './tables.js';

/** The months that one query covers, counted back. A page of a daily user's entries then takes one or two queries. */
const MONTHS_BACK = [0, 1, 2];

/** Whether an entry is newer than all that its user can have in a pack. */
function isNewer(entry: EntryRow, pack: Pack): boolean {
  return (monthOf(entry.link.day) - pack.month || byPlace(placeOf(entry), pack.last)) > 0;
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
  const packs = (await listPacks(queries, source, months, [slot, slot]))
    .filter((pack) => pack.slots.includes(slot) && byPlace(pack.first, { slot, version }) < 0)
    .sort((a, b) => b.month - a.month || byPlace(b.last, a.last));

  // After a full page there can be older rows that were not read. Packed entries that are older still must wait for them.
  const oldestVersion = rows[pageSize - 1]?.version ?? 0;
  const isDue = ({ link }: EntryRow): boolean => link.version >= oldestVersion && link.version < version;
  let waiting = rows.map((row) => entryIn(source, row));
  for (const pack of packs) {
    yield* waiting.filter((entry) => isNewer(entry, pack));
    waiting = waiting.filter((entry) => !isNewer(entry, pack));
    if (oldestVersion > 0 && waiting.length === 0) return;
    const range = { from: firstDayOf(pack.month), to: earlier(day, lastDayOf(pack.month)) };
    const packed = await readPacked(queries, [pack], range, (other) => other === slot, version);
    yield* packed.filter(({ isLost }) => isLost);
    waiting = inOrder([...waiting, ...packed.filter((entry) => !entry.isLost && isDue(entry))]).reverse();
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
