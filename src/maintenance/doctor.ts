import type { Store } from '../store/store.js';
import type { Diagnosis, Health } from './api.js';
import { judge } from './diagnosis.js';
import { examinePrimaries, examineSql } from './doctor-servers.js';

const LAG_SECONDS = { outbox: 10, queue: 60, webhooks: 300 };

function examineLags({ outbox, queue, webhooks, archive }: Health): Diagnosis[] {
  const runWorker = 'See that `daybit serve` or `daybit worker` is running.';
  const lags = [
    outbox &&
      judge(
        'Outbox lag',
        outbox.lagSeconds <= LAG_SECONDS.outbox,
        `${outbox.rows} transactions wait`,
        'Look for a long transaction, or a `verify --repair`, that holds up folding.',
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
  const found = [
    judge('SQL connection', sql.ok, sql.error ?? sql.address, 'Start the server, or correct its address.', 'failure'),
  ];
  if (sql.ok) found.push(...(await examineSql(store)));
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
  if (redis?.ok && store.hot) found.push(...(await examinePrimaries(store.hot.redis)));
  return [...found, ...examineLags(health)];
}
