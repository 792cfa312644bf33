// Checks a set-up, and gives a cure for each fault.

import { nextUnpackedDay } from '../sql/ledger-scan.js';
import { readPackedThrough } from '../sql/packing-progress.js';
import type { Store } from '../store/store.js';
import { earlier, FIRST_DAY, formatDay, NO_END, plus, utcDayOf } from '../time/days.js';
import { judge } from './diagnosis.js';
import { examinePrimaries, examineSql } from './doctor-servers.js';
import { type HealthParts, health, OUTBOX_LAG_SECONDS } from './health.js';
import type { Diagnosis, Health, HealthProblem } from './results.js';

const LAG_SECONDS = { outbox: OUTBOX_LAG_SECONDS, queue: 60, webhooks: 300 };
const PACKING_LAG_DAYS = 10;
const START_SERVER = 'Start the server, or correct its address.';

/** How to show the problems of the health check that no other check of `doctor` reports. */
const PROBLEM_CHECKS: Partial<Record<HealthProblem['code'], Omit<Diagnosis, 'detail'>>> = {
  writes_failing: {
    check: 'SQL writes',
    status: 'failure',
    cure: 'Free some disk space, or point Daybit at the primary server.',
  },
  clock_wrong: { check: 'Clock', status: 'failure', cure: 'Daybit goes on by itself once the two clocks agree.' },
  lock_held: {
    check: 'Shared locks',
    status: 'failure',
    cure: "Daybit's own locks end within 15 s. If it lasts, end the other connection.",
  },
  user_locked: { check: "Users' locks", status: 'warning', cure: 'End the transaction that holds the row.' },
  overloaded: { check: 'Load', status: 'warning', cure: 'Add servers, or queue the check-ins.' },
  outbox_stuck: { check: 'Folding', status: 'failure', cure: 'Mend the cause. The outbox then catches up by itself.' },
  recounting: { check: 'Boards', status: 'warning', cure: 'Keep a Daybit process running until it ends.' },
  damaged: { check: 'Damage', status: 'failure', cure: 'Run `daybit verify --repair`.' },
  no_worker: { check: 'Worker', status: 'warning', cure: 'Run `daybit worker`, or call `startWorker()`.' },
  webhooks_held: {
    check: 'Webhook origin',
    status: 'warning',
    cure: 'Run `daybit webhooks retry` in production, or `daybit detach` on a copy.',
  },
  webhooks_failing: {
    check: 'Webhook endpoint',
    status: 'warning',
    cure: 'Mend the endpoint, then run `daybit webhooks retry`.',
  },
};

function examineProblems({ problems }: Health): Diagnosis[] {
  return problems.flatMap(({ code, detail }) => {
    const check = PROBLEM_CHECKS[code];
    return check ? { ...check, detail } : [];
  });
}

function examineLags({ outbox, queue, webhooks, archive }: Health): Diagnosis[] {
  const runWorker = 'See that `daybit serve` or `daybit worker` is running.';
  const lags = [
    outbox &&
      judge(
        'Outbox lag',
        outbox.lagSeconds <= LAG_SECONDS.outbox,
        `${outbox.rows} transactions wait`,
        'Look for a long transaction that holds the lock on tick.',
      ),
    queue &&
      judge(
        'Queue lag',
        queue.lagSeconds <= LAG_SECONDS.queue,
        `${queue.waiting} check-ins wait, the oldest for ${Math.round(queue.lagSeconds)} s`,
        runWorker,
      ),
    queue &&
      judge(
        'Queue failures',
        queue.setAside === 0,
        `${queue.setAside} check-ins are set aside`,
        'Read them with `daybit queue list`, then retry or discard them.',
      ),
    webhooks &&
      judge(
        'Webhook lag',
        webhooks.lagSeconds <= LAG_SECONDS.webhooks,
        `${webhooks.pending} events wait, the oldest overdue by ${Math.round(webhooks.lagSeconds)} s`,
        runWorker,
      ),
    webhooks &&
      judge(
        'Webhook failures',
        webhooks.givenUp === 0,
        `${webhooks.givenUp} events were given up`,
        'Mend the endpoint, then run `daybit webhooks retry`.',
      ),
    judge(
      'Archive lag',
      archive.lagMonths <= 1,
      archive.through ? `archived through ${archive.through}` : 'nothing archived yet',
      runWorker,
    ),
  ];
  return lags.filter((lag) => lag !== null);
}

/** Nothing fails where nothing packs the ledger, so without this nobody would be told. */
async function examinePacking({ db, catalogs, nowMs }: Store): Promise<Diagnosis[]> {
  // Older rows do not count: a damaged one is never packed.
  const from = plus((await readPackedThrough(db)) ?? FIRST_DAY, 1);
  let oldest = NO_END;
  for (const source of catalogs.current.written.keys())
    oldest = earlier(oldest, (await nextUnpackedDay(db, source, from)) ?? NO_END);
  if (utcDayOf(nowMs()) - oldest <= PACKING_LAG_DAYS) return [];
  const detail = `entries since ${formatDay(oldest)} are not packed, and take about 20 times the room`;
  return [judge('Ledger packing', false, detail, 'Run a worker, or `daybit archive` once a day.')];
}

async function examineSqlIfUp({ store }: HealthParts, { sql, problems }: Health): Promise<Diagnosis[]> {
  const down = problems.find(({ code }) => code === 'sql_down');
  const connection = judge('SQL connection', !down, down?.detail ?? sql.address, START_SERVER, 'failure');
  if (down) return [connection];
  const canReadLedger = !problems.some(({ code }) => code === 'worker_down');
  return [connection, ...(await examineSql(store)), ...(canReadLedger ? await examinePacking(store) : [])];
}

async function examineRedisIfUp({ store }: HealthParts, { redis, queue }: Health): Promise<Diagnosis[]> {
  if (!redis || !store.redis) return [];
  const cure = `${START_SERVER} SQL answers meanwhile.`;
  const connection = judge('Redis connection', redis.ok, redis.error ?? redis.address, cure, 'failure');
  // A Redis that only takes no writes still gives the size of the queue, and its settings may show why.
  return queue ? [connection, ...(await examinePrimaries(store.redis.connection))] : [connection];
}

export async function doctor(parts: HealthParts): Promise<Diagnosis[]> {
  // An attempt to fold lets the health check tell whether the outbox is stuck. It also reports SQL being down.
  await parts.store.sync.checkNow().catch(parts.store.onError);
  const found = await health(parts, 'large');
  const servers = [...(await examineSqlIfUp(parts, found)), ...(await examineRedisIfUp(parts, found))];
  return [...servers, ...examineProblems(found), ...examineLags(found)];
}
