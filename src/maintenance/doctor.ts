import { messageOf } from '../core/errors.js';
import type { Connection } from '../redis/connection.js';
import { type RedisFacts, readRedisFacts } from '../redis/server-facts.js';
import { readServerFacts } from '../sql/server-facts.js';
import type { Store } from '../store/store.js';
import type { Diagnosis, Health } from './api.js';

/** The oldest versions that have every statement and command that Daybit uses. */
const OLDEST: Record<string, string> = {
  SQLite: '3.38',
  MariaDB: '10.5',
  MySQL: '8.0',
  PostgreSQL: '12',
  Redis: '6.2',
  Valkey: '7.2',
};
const SKEW_MS = 2000;
const LAG_SECONDS = { outbox: 10, queue: 60, webhooks: 300 };

function judge(
  check: string,
  isGood: boolean,
  detail: string,
  cure: string,
  bad: Diagnosis['status'] = 'warning',
): Diagnosis {
  return isGood ? { check, status: 'ok', detail } : { check, status: bad, detail, cure };
}

function judgeVersion(check: string, version: string): Diagnosis {
  const [product = '', number = ''] = version.split(' ');
  const oldest = OLDEST[product] ?? '0';
  return judge(
    check,
    number.localeCompare(oldest, 'en', { numeric: true }) >= 0,
    version,
    `Upgrade to ${product} ${oldest} or later.`,
    'failure',
  );
}

function judgeClock(check: string, skewMs: number): Diagnosis {
  const cure = "Run NTP on every machine: Daybit's own clock decides which day it is.";
  return judge(check, Math.abs(skewMs) <= SKEW_MS, `${Math.round(Math.abs(skewMs))} ms from this machine's`, cure);
}

async function examineSql({ db }: Store): Promise<Diagnosis[]> {
  const { version, clockMs, durability } = await readServerFacts(db);
  return [
    judgeVersion('SQL version', version),
    ...durability.map(({ name, value, safe, safeValue }) => {
      const cure =
        db.address === ':memory:'
          ? 'Give a file: this database ends with the process.'
          : `Set ${name} to ${safeValue}, or a crash can lose acknowledged check-ins.`;
      return judge('SQL durability', safe, `${name} is ${value}`, cure, 'failure');
    }),
    ...(clockMs === null ? [] : [judgeClock('SQL clock', clockMs - Date.now())]),
  ];
}

function examineRedis({ version, evictionPolicy, memoryUsed, appendOnly, skewMs }: RedisFacts): Diagnosis[] {
  return [
    judgeVersion('Redis version', version),
    judge(
      'Redis eviction',
      evictionPolicy === 'noeviction',
      `maxmemory-policy is ${evictionPolicy}`,
      'Set it to noeviction: eviction drops queued check-ins and presence in silence.',
    ),
    judge(
      'Redis memory',
      memoryUsed < 0.9,
      memoryUsed ? `${Math.round(memoryUsed * 100)}% of maxmemory in use` : 'no maxmemory',
      'Raise maxmemory, or run `daybit archive`.',
    ),
    judge(
      'Redis durability',
      appendOnly,
      `appendonly is ${appendOnly ? 'yes' : 'no'}`,
      'If you use the intake queue, set appendonly yes. All else is rebuilt from SQL.',
    ),
    judgeClock('Redis clock', skewMs),
  ];
}

/** Of a Cluster's primaries, the first that is at fault speaks for each check. */
async function examinePrimaries(redis: Connection): Promise<Diagnosis[]> {
  try {
    const [first = [], ...others] = (await readRedisFacts(redis)).map(examineRedis);
    return first.map(
      (one, index) => [one, ...others.map((other) => other[index] ?? one)].find(({ status }) => status !== 'ok') ?? one,
    );
  } catch (error) {
    return [judge('Redis settings', false, messageOf(error), "Let Daybit's user run INFO and TIME.")];
  }
}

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
