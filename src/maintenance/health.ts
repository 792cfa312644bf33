import type { CheckInQueue } from '../members/queue.js';
import type { Writer } from '../members/writer.js';
import { sum } from '../plumbing/collections.js';
import { messageOf } from '../plumbing/errors.js';
import { readCounters } from '../sql/counters.js';
import { readBacklog } from '../sql/deliveries.js';
import { countOutbox } from '../sql/outbox.js';
import { readPartitionOutboxes } from '../sql/partition-outbox.js';
import { readSweeps } from '../sql/sweeps.js';
import type { Store } from '../store/store.js';
import { archivedMonth, closedMonth } from './archive.js';
import type { Probes } from './probes.js';
import type { Health, HealthProblem } from './results.js';
import { unattendedCheckIns, unattendedEvents } from './unattended.js';

function secondsSince(ms: number | null): number {
  return ms === null ? 0 : Math.max(0, Date.now() - ms) / 1000;
}

/** Beyond this, boards and reports are further behind than docs/guarantees.md allows. */
export const OUTBOX_LAG_SECONDS = 10;

export interface HealthParts {
  store: Store;
  writer: Writer;
  queue: CheckInQueue;
  probes: Probes;
}

type SqlHealth = Pick<Health, 'users' | 'outbox' | 'webhooks' | 'problems'>;

async function webhookHealth(store: Store): Promise<Pick<SqlHealth, 'webhooks' | 'problems'>> {
  const { db, catalogs } = store;
  const backlogs = await Promise.all(
    catalogs.current.subscribers.map(async (subscriber) => ({
      ...subscriber,
      ...(await readBacklog(db, subscriber.name)),
    })),
  );
  const problems = backlogs.flatMap(({ name, disabledMs, failing, gaveUp, lastError }): HealthProblem[] => {
    if (disabledMs !== null)
      return [{ code: 'webhooks_failing', detail: `The webhook ${name} is disabled, because it answered 410.` }];
    const detail = `${failing + gaveUp} events for the webhook ${name} have failed. ${lastError ?? ''}`.trim();
    return failing + gaveUp > 0 ? [{ code: 'webhooks_failing', detail }] : [];
  });
  return {
    problems: [...problems, ...(await unattendedEvents(store))],
    webhooks: {
      pending: sum(backlogs.map(({ pending }) => pending)),
      failing: sum(backlogs.map(({ failing }) => failing)),
      givenUp: sum(backlogs.map(({ gaveUp }) => gaveUp)),
      lagSeconds: Math.max(0, ...backlogs.map(({ oldestDueMs }) => secondsSince(oldestDueMs))),
    },
  };
}

async function sqlHealth(store: Store): Promise<SqlHealth> {
  const { db, catalogs, sync } = store;
  const { unreachable } = await readPartitionOutboxes(db);
  if (unreachable.length > 0) {
    const { slots, erasures } = await readCounters(db);
    const problems = unreachable.map(({ address, error }): HealthProblem => {
      const detail = `The worker at ${address} does not answer, and its users' calls fail. ${messageOf(error)}`;
      return { code: 'worker_down', detail };
    });
    return { users: slots - erasures, outbox: null, webhooks: null, problems };
  }
  const [{ slots, erasures, damaged }, rows, sweeps, { webhooks, problems }] = await Promise.all([
    readCounters(db),
    countOutbox(db),
    readSweeps(db),
    webhookHealth(store),
  ]);
  const lagSeconds = rows === 0 ? 0 : Math.round(sync.lagMs) / 1000;
  if (rows > 0 && !store.clock.isWrong && (sync.failure || lagSeconds > OUTBOX_LAG_SECONDS)) {
    const detail = `Boards and reports lack ${rows} transactions. ${sync.failure ? messageOf(sync.failure) : ''}`;
    problems.push({ code: 'outbox_stuck', detail: detail.trim() });
  }
  for (const sweep of sweeps.filter(({ kind, nextSlot }) => kind === 'recount' && nextSlot !== null)) {
    const done = Math.floor((100 * (sweep.nextSlot ?? 0)) / Math.max(1, slots));
    const detail = `The boards of ${catalogs.current.sourcesById.get(sweep.source)?.name} are being counted again (${done}%). The old ones answer meanwhile.`;
    problems.push({ code: 'recounting', detail });
  }
  if (damaged)
    problems.push({
      code: 'damaged',
      detail: 'A stored record could not be read, or `daybit verify` found one wrong.',
    });
  return { users: slots - erasures, outbox: { rows, lagSeconds }, webhooks, problems };
}

/** It makes a test write. Only a `large` one is sure to show a full disk. */
export async function health(
  { store, writer, queue, probes }: HealthParts,
  writeSize: 'small' | 'large',
): Promise<Health> {
  const { db, redis, catalogs, clock, sync, failures } = store;
  const clockError: unknown = await clock.requireRight().catch((error) => error);
  const [stored, written, locks, queued, unattended, durability] = await Promise.allSettled([
    sqlHealth(store),
    clockError || probes.write(writeSize),
    probes.heldLocks(),
    Promise.all([queue.size(), clockError || redis?.attempt(() => redis.lanes.checkWritable())]),
    unattendedCheckIns(queue),
    probes.durability(),
  ]);
  const redisError = queued.status === 'rejected' ? queued.reason : redis?.failure;
  const size = queued.status === 'fulfilled' && queued.value[0];
  const closed = closedMonth(store);
  const archived = archivedMonth(store);
  const sqlError = [stored, written].find((outcome) => outcome.status === 'rejected')?.reason;
  const ok = !sqlError;
  const { problems, ...figures }: SqlHealth =
    stored.status === 'fulfilled'
      ? stored.value
      : { users: sync.sqlProgress.slots - sync.sqlProgress.erasures, outbox: null, webhooks: null, problems: [] };

  if (clockError) problems.unshift({ code: 'clock_wrong', detail: messageOf(clockError) });
  if (sqlError)
    problems.unshift({
      code: stored.status === 'rejected' ? 'sql_down' : 'writes_failing',
      detail: messageOf(sqlError),
    });
  problems.push(...failures.current.filter(({ code }) => ok || code !== 'writes_failing'));
  if (locks.status === 'fulfilled') problems.push(...locks.value);
  // While SQL fails, a worker pauses between its attempts, and would look as if it were not running.
  if (ok && unattended.status === 'fulfilled') problems.push(...unattended.value);
  if (durability.status === 'fulfilled') problems.push(...durability.value);
  if (redisError) problems.push({ code: 'redis_down', detail: messageOf(redisError) });
  return {
    ok: ok && !clockError,
    problems,
    sql: { ok, engine: db.engine, address: db.address, ...(!ok && { error: messageOf(sqlError) }) },
    redis: redis && {
      ok: !redisError,
      trusted: redis.trusted !== null,
      address: redis.connection.address,
      ...(!!redisError && { error: messageOf(redisError) }),
    },
    timeZone: catalogs.current.settings.timeZone,
    ...figures,
    waitingWrites: writer.waiting,
    queue: size ? { waiting: size.waiting, setAside: size.setAside, lagSeconds: secondsSince(size.oldestMs) } : null,
    archive: {
      through: catalogs.current.settings.archivedThrough ?? null,
      lagMonths: archived === null ? 0 : Math.max(0, closed - archived),
    },
  };
}
