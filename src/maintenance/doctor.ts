import type { Store } from '../store/store.js';
import type { Diagnosis, Health, HealthProblem } from './api.js';
import { judge } from './diagnosis.js';
import { examinePrimaries, examineSql } from './doctor-servers.js';

const LAG_SECONDS = { outbox: 10, queue: 60, webhooks: 300 };

/** The problems of the health check that have no check of their own here. */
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

export async function doctor(store: Store, health: Health): Promise<Diagnosis[]> {
  const { sql, redis } = health;
  const sqlDown = health.problems.find(({ code }) => code === 'sql_down');
  const found = [
    judge(
      'SQL connection',
      !sqlDown,
      sqlDown?.detail ?? sql.address,
      'Start the server, or correct its address.',
      'failure',
    ),
  ];
  if (!sqlDown) found.push(...(await examineSql(store)));
  if (redis)
    found.push(
      judge(
        'Redis connection',
        redis.ok,
        redis.error ?? redis.address,
        'Start the server, or correct its address. SQL answers meanwhile.',
        'failure',
      ),
    );
  if (store.redis && health.queue) found.push(...(await examinePrimaries(store.redis.connection)));
  return [...found, ...examineProblems(health), ...examineLags(health)];
}
