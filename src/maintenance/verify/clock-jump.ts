// SQLite has no server whose clock could be compared, so after the machine's clock jumps ahead, background jobs do their
// work early. `verify` finds what that did to boards and balances. This file resets the jobs' own notes of their progress.
import { limits } from '../../plumbing/limits.js';
import { distrustRedis } from '../../sql/counters.js';
import type { Database } from '../../sql/database.js';
import { deleteDeliveries, postpone, readDueAfter } from '../../sql/deliveries.js';
import { inEachPartition } from '../../sql/partitions.js';
import { writeSettings } from '../../sql/settings.js';
import { deleteStreakEndsAfter } from '../../sql/streak-ends.js';
import { endPause, readPausedUntilMs, wantsLostStreaks } from '../../sql/subscribers.js';
import { startSweep } from '../../sql/sweeps.js';
import type { Store } from '../../store/store.js';
import type { Sweeps } from '../../store/sweeps.js';
import { DAY_MS, formatMonth, HOUR_MS, plus, utcDayOf } from '../../time/days.js';
import { archivedMonth, closedMonth } from '../archive.js';

/** The earliest `archiveDay` that a worker can have. */
const FIRST_ARCHIVE_DAY = 2;

/** Marks the months that were archived too early as open. Their packed entries stay packed, and read the same. */
async function reopenMonths(store: Store): Promise<void> {
  if ((archivedMonth(store) ?? -1) <= closedMonth(store, FIRST_ARCHIVE_DAY)) return;
  await store.catalogs.change(async (tx) => {
    writeSettings(tx, { archivedThrough: formatMonth(closedMonth(store)) });
    // Redis keeps no day bitmaps of archived months, so it lacks what was written in these.
    await distrustRedis(tx);
  });
}

/** Drops the events for streaks that have not ended yet, and makes the others due. */
async function bringDeliveriesForward(db: Database, subscriber: string, nowMs: number): Promise<void> {
  const isEarlyLoss = (body: string): boolean => {
    const { type, timestamp } = JSON.parse(body);
    return type === 'streak_lost' && Date.parse(timestamp) > nowMs;
  };
  // A worker that is sending a delivery, or waiting to retry it, also moves it into the future, but never this far.
  const bounds = { untriedMs: Date.now() + HOUR_MS, triedMs: Date.now() + 2 * DAY_MS };
  for (;;) {
    const page = await readDueAfter(db, subscriber, bounds);
    if (page.length === 0) return;
    const idsOf = (some: typeof page): string[] => some.map(({ entryId }) => entryId);
    await db.transaction(async (tx) => {
      postpone(tx, subscriber, idsOf(page), Date.now());
      deleteDeliveries(tx, subscriber, idsOf(page.filter(({ body }) => isEarlyLoss(body))));
    });
  }
}

/** A streak that was wrongly announced as lost is no longer watched, so the ends of all running streaks are stored again. */
async function refileStreaks({ db, catalogs, nowMs }: Store, sweeps: Sweeps): Promise<void> {
  const { subscribers, written, config } = catalogs.current;
  if (!subscribers.some(wantsLostStreaks)) return;
  const latestToday = plus(utcDayOf(nowMs()), 1);
  await inEachPartition(db, (own) => own.transaction(async (tx) => deleteStreakEndsAfter(tx, latestToday)));
  await db.transaction(async (tx) => {
    for (const program of written.keys()) startSweep(tx, 'file_streaks', program, config);
  });
  await sweeps.finish('file_streaks');
}

/** Safe to run at any time, whether or not the clock has jumped. */
export async function undoEarlyJobs(store: Store, sweeps: Sweeps): Promise<void> {
  await store.clock.requireRight();
  const { subscribers } = await store.catalogs.latest();
  await reopenMonths(store);
  for (const { name } of subscribers) {
    await inEachPartition(store.db, (own) => bringDeliveriesForward(own, name, store.nowMs()));
    if ((await readPausedUntilMs(store.db, name)) > Date.now() + limits.webhookRetryAfterMs)
      await store.db.transaction(async (tx) => endPause(tx, name));
  }
  await refileStreaks(store, sweeps);
}
