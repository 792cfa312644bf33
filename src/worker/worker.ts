// The background jobs. Each is safe to run in any number of processes at once.

import { z } from 'zod';
import { expecting, parse, strict, wholeNumber } from '../input/fields.js';
import {
  type ArchiveParts,
  archive,
  archivedMonth,
  archiveSettings,
  closedMonth,
  dropOld,
} from '../maintenance/archive.js';
import { dropLeftovers } from '../maintenance/drop-leftovers.js';
import { writeExpiries } from '../members/expire.js';
import type { CheckInQueue } from '../members/queue.js';
import { repeat } from '../plumbing/waiting.js';
import { deleteExpiredReceipts } from '../sql/receipts.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, utcDayOf } from '../time/days.js';
import { announceLostStreaks } from '../webhooks/lost-streaks.js';
import { Sender } from '../webhooks/sender.js';
import type { Handlers } from '../webhooks/subscribers.js';
import type { Worker } from './api.js';
import { packingJob } from './packing-job.js';
import { unionsJob } from './unions-job.js';

const RETRY_DELAYS_MS = [
  1000,
  5000,
  30_000,
  5 * MINUTE_MS,
  30 * MINUTE_MS,
  ...[2, 5, 16, 24, 24].map((hours) => hours * HOUR_MS),
];
/** A queued check-in that was taken this long ago and is still not finished is taken again. */
const QUEUE_CLAIM_MS = 5000;
/** A job that keeps failing reports it no more often than this. */
const REPORT_MS = 5000;

const workerOptions = strict({
  ...archiveSettings,
  webhookTimeoutMs: wholeNumber(1, 10 * MINUTE_MS).default(15_000),
  webhookRetryDelaysMs: z
    .array(wholeNumber(0, 30 * DAY_MS), expecting('a list of milliseconds'))
    .max(100, expecting('a list of at most 100 delays'))
    .default(RETRY_DELAYS_MS),
});

export function startWorker(
  parts: ArchiveParts,
  queue: CheckInQueue,
  handlers: Handlers,
  options: unknown = {},
): Worker {
  const { store, writer } = parts;
  const settings = parse(workerOptions, options, 'options');
  const { archiveDay, ledgerDays, presenceDays, webhookTimeoutMs, webhookRetryDelaysMs } = settings;
  const sender = new Sender({ store, handlers, timeoutMs: webhookTimeoutMs, retryDelaysMs: webhookRetryDelaysMs });
  let expiredInHour: number | undefined;
  let trimmedOn: number | undefined;
  const pack = packingJob(store);

  /** Dropping comes first, so that nothing is packed only to be dropped. Archiving comes last, since it would pack without resting. */
  async function archiveIfDue(stopping: AbortSignal): Promise<void> {
    const today = utcDayOf(store.nowMs());
    if (trimmedOn !== today) await dropOld(parts, { ledgerDays, presenceDays }, () => stopping.throwIfAborted());
    trimmedOn = today;
    if (!(await pack(stopping))) return;
    if (closedMonth(store, archiveDay) > (archivedMonth(store) ?? -1)) await archive(parts, { archiveDay }, stopping);
  }

  /** It runs once in each hour, because points expire at the end of a day, and in most hours some zone's day ends. */
  async function expireIfDue(stopping: AbortSignal): Promise<void> {
    const hour = Math.floor(store.nowMs() / HOUR_MS);
    if (expiredInHour !== hour) await writeExpiries(store, writer, false, () => stopping.throwIfAborted());
    expiredInHour = hour;
  }

  function every(pauseMs: number, job: (stopping: AbortSignal) => Promise<unknown>): Worker {
    let reportedAtMs = -Infinity;
    const onError = (error: unknown): void => {
      if ((error as Error).name === 'AbortError' || performance.now() - reportedAtMs < REPORT_MS) return;
      reportedAtMs = performance.now();
      store.onError(error);
    };
    const jobIfClockIsRight = async (stopping: AbortSignal): Promise<unknown> => !store.clock.isWrong && job(stopping);
    return repeat(jobIfClockIsRight, { pauseMs, firstPauseMs: 0, keepAlive: true, onError });
  }

  const jobs = [
    every(100, () => queue.work(QUEUE_CLAIM_MS)),
    every(250, async (stopping) => sender.startLoops(stopping)),
    every(2000, archiveIfDue),
    every(2000, expireIfDue),
    every(2000, unionsJob(store)),
    every(1000, () => announceLostStreaks(store)),
    every(MINUTE_MS, () => dropLeftovers(store)),
    every(MINUTE_MS, () => deleteExpiredReceipts(store.db, store.nowMs(), lifetimesIn(store.catalogs.current))),
  ];
  return {
    async stop() {
      await Promise.all(jobs.map((job) => job.stop()));
      await Promise.all([queue.finish(), sender.finish()]);
    },
  };
}
