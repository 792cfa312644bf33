// What Daybit needs of the servers' versions and settings.
import { messageOf } from '../core/errors.js';
import type { Connection } from '../redis/connection.js';
import { type RedisFacts, readRedisFacts } from '../redis/server-facts.js';
import { readServerFacts } from '../sql/server-facts.js';
import type { Store } from '../store/store.js';
import type { Diagnosis } from './api.js';
import { judge } from './diagnosis.js';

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

export async function examineSql({ db }: Store): Promise<Diagnosis[]> {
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
export async function examinePrimaries(redis: Connection): Promise<Diagnosis[]> {
  try {
    const [first = [], ...others] = (await readRedisFacts(redis)).map(examineRedis);
    return first.map(
      (one, index) => [one, ...others.map((other) => other[index] ?? one)].find(({ status }) => status !== 'ok') ?? one,
    );
  } catch (error) {
    return [judge('Redis settings', false, messageOf(error), "Let Daybit's user run INFO and TIME.")];
  }
}
