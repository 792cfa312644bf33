// The event `streak_lost`. A streak ends when its user does nothing, so no write can announce it: the worker does.

import { hash } from 'node:crypto';
import type { Slot } from '../formats/slots.js';
import { groupBy } from '../plumbing/collections.js';
import { todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { type LostStreak, livingStreak, lostStreaks } from '../rules/views/streak-ends.js';
import { readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { insertDeliveries, type NewDelivery } from '../sql/deliveries.js';
import { lockFreeMembers } from '../sql/members.js';
import { byPartition, inEachPartition } from '../sql/partitions.js';
import {
  AT_ONCE,
  deleteStreakEnds,
  readDueStreaks,
  readSinceDays,
  type StreakEnd,
  writeStreakEnds,
} from '../sql/streak-ends.js';
import { wantsLostStreaks } from '../sql/subscribers.js';
import { readUsers } from '../sql/users.js';
import type { Catalog } from '../store/catalog.js';
import { type LoadedMember, loadHistories, membersOrSalvaged, readableMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { dueMsOf } from '../store/streak-ends.js';
import type { SweepType } from '../store/sweeps.js';
import { formatDay, later } from '../time/days.js';
import type { StreakLostEvent } from './results.js';

/** Has the worker look at every living streak once: after the first subscription, and when new rules have moved their ends. */
export const fileStreaks: SweepType = {
  async step(store, tx, { source: { id, rules }, users }) {
    for (const [own, some] of byPartition(tx, users, (user) => user)) {
      const ends = (await membersOrSalvaged(own, id, some)).flatMap(({ slot, stored: { member } }) => {
        const today = todayOf(member, rules, store.nowMs()).day;
        return livingStreak(member, rules, today) ? { source: id, slot, since: today, dueMs: AT_ONCE } : [];
      });
      writeStreakEnds(own, ends, 'keep');
    }
  },
};

function deliveriesOfLoss(
  { settings, subscribers }: Catalog,
  source: Source,
  { user, slot, stored }: LoadedMember,
  { length, lastDay, missed }: LostStreak,
): NewDelivery[] {
  // The event's id is made from the user's id and not their slot, which a restore could give to someone else.
  const id = `${settings.installation}_lost_${hash('sha256', `${source.id} ${missed} ${user}`, 'base64url').slice(0, 22)}`;
  const event: StreakLostEvent = {
    id,
    type: 'streak_lost',
    timestamp: new Date(dueMsOf(missed, stored.member, source.rules)).toISOString(),
    data: { program: source.name, user, length, lastDay: formatDay(lastDay) },
  };
  const body = JSON.stringify(event);
  return subscribers.filter(wantsLostStreaks).map(({ name }) => ({ subscriber: name, entryId: id, slot, body }));
}

/**
 * Announces the streaks that these users have lost, and notes when their living ones will end. Gives how many users it dealt
 * with. The others' rows were locked, and they stay due.
 */
async function checkStreaks(store: Store, tx: Transaction, id: number, slots: Slot[]): Promise<number> {
  const [users, counters] = await Promise.all([readUsers(tx, slots), readCounters(tx)]);
  const catalog = await store.catalogs.at(counters.config, tx);
  const source = catalog.subscribers.some(wantsLostStreaks) ? catalog.sourcesById.get(id) : undefined;
  const gone = slots.filter((slot) => !source || !users.has(slot));
  deleteStreakEnds(tx, id, gone);
  if (!source || users.size === 0) return gone.length;

  // The members are locked, so that only one of several workers announces a streak.
  const locked = await lockFreeMembers(tx, id, [...users.values()]);
  const rows = readableMembers(locked);
  const [sinceDays] = await Promise.all([readSinceDays(tx, id, slots), loadHistories(tx, rows)]);
  const [{ rules }, nowMs] = [source, store.nowMs()];
  const [deliveries, living]: [NewDelivery[], Map<Slot, StreakEnd>] = [[], new Map()];
  for (const row of rows) {
    const { slot } = row;
    const { member } = row.stored;
    const today = todayOf(member, rules, nowMs);
    const since = sinceDays.get(slot) ?? today.day;
    for (const lost of lostStreaks(member, rules, since, today.day))
      deliveries.push(...deliveriesOfLoss(catalog, source, row, lost));
    const streak = livingStreak(member, rules, today.day);
    const dueMs = streak && Math.max(today.nextDayAtMs, dueMsOf(streak.missed, member, rules));
    if (dueMs) living.set(slot, { source: id, slot, since: later(since, today.day), dueMs });
  }
  insertDeliveries(tx, deliveries, Date.now(), 'keep');
  writeStreakEnds(tx, [...living.values()], 'replace');
  const withoutStreak = locked.map(({ slot }) => slot).filter((slot) => !living.has(slot));
  deleteStreakEnds(tx, id, withoutStreak);
  return gone.length + locked.length;
}

/** Deals with some of the users whose streaks are due to end, and says whether there were any. */
export async function announceLostStreaks(store: Store): Promise<boolean> {
  let sawSome = false;
  await inEachPartition(store.db, async (db) => {
    for (const [source, due] of groupBy(await readDueStreaks(db, store.nowMs()), (end) => end.source)) {
      const slots = due.map(({ slot }) => slot);
      if ((await db.transaction((tx) => checkStreaks(store, tx, source, slots))) > 0) sawSome = true;
    }
  });
  return sawSome;
}
