// On SQLite nothing tells a process that its clock has jumped ahead, and its jobs then do their work early. The boards and the
// balances show that in an audit. This puts back the rest, which only says how far the jobs have got.
import { limits } from '../../plumbing/limits.js';
import { distrustRedis } from '../../sql/counters.js';
import type { Database } from '../../sql/database.js';
import { deleteDeliveries, postpone, readDueAfter } from '../../sql/deliveries.js';
import { inEachPartition } from '../../sql/partitions.js';
import { writeSettings } from '../../sql/settings.js';
import { deleteStreakEndsAfter } from '../../sql/streak-ends.js';
import { endPause, readPausedUntilMs, wantsLostStreaks } from '../../sql/subscribers.js';
import { startTask } from '../../sql/tasks.js';
import type { Store } from '../../store/store.js';
import type { Tasks } from '../../store/tasks.js';
import { DAY_MS, formatMonth, HOUR_MS, plus, utcDayOf } from '../../time/days.js';
import { archivedMonth, closedMonth } from '../archive.js';

/** The earliest `archiveDay` that a worker can have. */
const FIRST_ARCHIVE_DAY = 2;

/** What was packed stays so, and reads the same. The months are archived again when they do close. */
async function reopenMonths(store: Store): Promise<void> {
  if ((archivedMonth(store) ?? -1) <= closedMonth(store, FIRST_ARCHIVE_DAY)) return;
  await store.catalogs.change(async (tx) => {
    writeSettings(tx, { archivedThrough: formatMonth(closedMonth(store)) });
    // Redis was not told of the days in those months.
    await distrustRedis(tx);
  });
}

/** Drops the events for streaks that have not ended yet, and makes the others due. */
async function bringDeliveriesForward(db: Database, subscriber: string, nowMs: number): Promise<void> {
  const isEarlyLoss = (body: string): boolean => {
    const { type, timestamp } = JSON.parse(body);
    return type === 'streak_lost' && Date.parse(timestamp) > nowMs;
  };
  // A claim and a pause after a failure put a delivery off too, but not this far.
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

/** A streak that was taken for lost has left no trace, so all that live are filed again. */
async function refileStreaks({ db, catalogs, nowMs }: Store, tasks: Tasks): Promise<void> {
  const { subscribers, written, config } = catalogs.current;
  if (!subscribers.some(wantsLostStreaks)) return;
  const latestToday = plus(utcDayOf(nowMs()), 1);
  await inEachPartition(db, (own) => own.transaction(async (tx) => deleteStreakEndsAfter(tx, latestToday)));
  await db.transaction(async (tx) => {
    for (const program of written.keys()) startTask(tx, 'file_streaks', program, config);
  });
  await tasks.finish('file_streaks');
}

/** Safe to run at any time, whether or not the clock has jumped. */
export async function undoEarlyJobs(store: Store, tasks: Tasks): Promise<void> {
  await store.clock.requireRight();
  const { subscribers } = await store.catalogs.latest();
  await reopenMonths(store);
  for (const { name } of subscribers)
    await inEachPartition(store.db, (own) => bringDeliveriesForward(own, name, store.nowMs()));
  const latestPauseMs = Date.now() + limits.webhookRetryAfterMs;
  for (const { name } of subscribers)
    if ((await readPausedUntilMs(store.db, name)) > latestPauseMs)
      await store.db.transaction(async (tx) => endPause(tx, name));
  await refileStreaks(store, tasks);
}
