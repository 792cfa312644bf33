// Work that waits for a worker which never comes. Nothing fails then, so without this nobody would be told.
import type { CheckInQueue } from '../members/queue.js';
import { DaybitError } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type Repeating, repeat } from '../plumbing/waiting.js';
import { readDueIds } from '../sql/deliveries.js';
import { readDueStreaks } from '../sql/streak-ends.js';
import { isHeld, readUnattended, type SubscriberRow, wantsLostStreaks } from '../sql/subscribers.js';
import type { Store } from '../store/store.js';
import type { HealthProblem } from './results.js';

const WATCH_MS = 2000;
const RUN_WORKER = 'Run `daybit worker`, or call startWorker().';

async function hasOverdueEvents({ db, nowMs }: Store, subscriber: SubscriberRow): Promise<boolean> {
  if ((await readDueIds(db, subscriber.name, Date.now() - limits.unattendedMs, 1)).length > 0) return true;
  // Events for lost streaks are made by a worker too, so without one they never become deliveries.
  return wantsLostStreaks(subscriber) && (await readDueStreaks(db, nowMs() - limits.unattendedMs)).length > 0;
}

/** A problem for each subscriber whose events are held, or wait for a worker. */
export async function unattendedEvents(store: Store): Promise<HealthProblem[]> {
  const { subscribers } = store.catalogs.current;
  if (subscribers.length === 0) return [];
  const unattended = await readUnattended(store.db, Date.now() - limits.unattendedMs);
  const problems = subscribers.map(async (subscriber): Promise<HealthProblem[]> => {
    const { name, url, sentFrom } = subscriber;
    if (isHeld(subscriber, store.location)) {
      const detail = `The events of ${name} are held, because they were sent from ${sentFrom}, and this is ${store.location}. If this is production, run \`daybit webhooks retry\`. If it is a copy, run \`daybit detach\`.`;
      return [{ code: 'webhooks_held', detail }];
    }
    if (!unattended.includes(name) || !(await hasOverdueEvents(store, subscriber))) return [];
    const cure = url
      ? RUN_WORKER
      : 'Call webhooks.handle() and startWorker() in one process, or remove the subscriber.';
    return [{ code: 'no_worker', detail: `Events for ${name} wait, and no worker sends them. ${cure}` }];
  });
  return (await Promise.all(problems)).flat();
}

export async function unattendedCheckIns(queue: CheckInQueue): Promise<HealthProblem[]> {
  const detail = `Queued check-ins wait, and no worker records them. ${RUN_WORKER}`;
  return (await queue.isUnattended()) ? [{ code: 'no_worker', detail }] : [];
}

/** Tells `onError` of each such problem when it begins. */
export function watchUnattended(store: Store, queue: CheckInQueue): Repeating {
  let reported = new Set<string>();
  async function look(): Promise<void> {
    // No worker can take anything while SQL fails.
    if (store.sync.failure) return;
    const problems = await Promise.all([unattendedEvents(store), unattendedCheckIns(queue)]);
    const details = new Set(problems.flat().map(({ detail }) => detail));
    const begun = [...details].filter((detail) => !reported.has(detail));
    reported = details;
    for (const detail of begun) store.onError(new DaybitError('misconfigured', detail));
  }
  // Errors are dropped, because the store already reports a server that fails.
  return repeat(look, { pauseMs: WATCH_MS, keepAlive: false, onError: () => {} });
}
