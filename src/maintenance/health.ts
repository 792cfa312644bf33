import type { Intake } from '../check-ins/intake.js';
import type { Writer } from '../check-ins/writer.js';
import { sum } from '../core/collections.js';
import { messageOf } from '../core/errors.js';
import { readCounters } from '../sql/counters.js';
import { readBacklog } from '../sql/deliveries.js';
import { countOutbox } from '../sql/outbox.js';
import type { Store } from '../store/store.js';
import type { Health } from './api.js';
import { archivedMonth, closedMonth } from './archive.js';

function secondsSince(ms: number | null): number {
  return ms === null ? 0 : Math.max(0, Date.now() - ms) / 1000;
}

async function sqlSide({ db, catalogs, upkeep }: Store): Promise<Pick<Health, 'users' | 'outbox' | 'webhooks'>> {
  const [{ slots, erasures }, rows] = await Promise.all([readCounters(db), countOutbox(db)]);
  const backlogs = await Promise.all(catalogs.current.subscribers.map(({ name }) => readBacklog(db, name)));
  return {
    users: slots - erasures,
    outbox: { rows, lagSeconds: rows === 0 ? 0 : Math.round(upkeep.lagMs) / 1000 },
    webhooks: {
      pending: sum(backlogs.map(({ pending }) => pending)),
      givenUp: sum(backlogs.map(({ gaveUp }) => gaveUp)),
      lagSeconds: Math.max(0, ...backlogs.map(({ oldestDueMs }) => secondsSince(oldestDueMs))),
    },
  };
}

export async function health(store: Store, writer: Writer, intake: Intake): Promise<Health> {
  const { db, hot, catalogs, upkeep } = store;
  const [stored, queued] = await Promise.allSettled([sqlSide(store), intake.size()]);
  const redisError = queued.status === 'rejected' ? queued.reason : hot?.failure;
  const queue = queued.status === 'fulfilled' && queued.value;
  const closed = closedMonth(store);
  const archived = archivedMonth(store);
  const ok = stored.status === 'fulfilled';
  return {
    ok,
    sql: { ok, engine: db.engine, address: db.address, ...(!ok && { error: messageOf(stored.reason) }) },
    redis: hot && {
      ok: !redisError,
      trusted: hot.trusted !== null,
      address: hot.redis.address,
      ...(!!redisError && { error: messageOf(redisError) }),
    },
    timeZone: catalogs.current.settings.timeZone,
    ...(ok ? stored.value : { users: upkeep.pulse.slots - upkeep.pulse.erasures, outbox: null, webhooks: null }),
    waitingWrites: writer.waiting,
    queue: queue
      ? { waiting: queue.waiting, setAside: queue.setAside, lagSeconds: secondsSince(queue.oldestMs) }
      : null,
    archive: {
      through: catalogs.current.settings.archivedThrough ?? null,
      lagMonths: archived === null ? 0 : Math.max(0, closed - archived),
    },
  };
}
