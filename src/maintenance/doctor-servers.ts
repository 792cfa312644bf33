// What Daybit needs of the servers' versions, settings and state.
import { messageOf } from '../plumbing/errors.js';
import type { Connection } from '../redis/connection.js';
import { type RedisFacts, readRedisFacts } from '../redis/server-facts.js';
import type { Database } from '../sql/database.js';
import { readLockHolders } from '../sql/held-locks.js';
import { readOpenGrants } from '../sql/open-grants.js';
import { ServerDatabase } from '../sql/server.js';
import { type DiskFacts, readDiskFacts, readServerFacts, type ServerFacts } from '../sql/server-facts.js';
import type { Store } from '../store/store.js';
import { judge } from './diagnosis.js';
import type { Diagnosis } from './results.js';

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
/** The disk of a SQLite file needs both this much room and this share of the file's size: the log can grow in large steps. */
const SPARE_BYTES = 256_000_000;
const SPARE_SHARE_OF_FILE = 0.1;
const LISTED_LOCK_HOLDERS = 10;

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

export function judgeDisk({ freeBytes, fileBytes }: DiskFacts): Diagnosis {
  return judge(
    'SQL disk',
    freeBytes >= Math.max(SPARE_BYTES, fileBytes * SPARE_SHARE_OF_FILE),
    `${Math.floor(freeBytes / 1e6)} MB free, beside a file of ${Math.ceil(fileBytes / 1e6)} MB`,
    'The disk is nearly full, and writes fail once it is. Free some space, or move the file.',
  );
}

async function examineLocks(db: Database, version: string): Promise<Diagnosis[]> {
  const check = 'SQL locks';
  const holders = await readLockHolders(db, version.startsWith('MariaDB'));
  if (!holders) return [{ check, status: 'ok', detail: "not checked: Daybit's role may not list transactions" }];
  if (holders.length === 0) return [{ check, status: 'ok', detail: 'no long transaction is seen to hold any' }];
  return holders.slice(0, LISTED_LOCK_HOLDERS).map(({ connection, seconds, tables }) => {
    const where = tables.length > 0 ? `on ${tables.join(', ')}` : 'in this database';
    const end = db.engine === 'mysql' ? `KILL ${connection}` : `SELECT pg_terminate_backend(${connection})`;
    return {
      check,
      status: 'warning',
      detail: `connection ${connection} holds locks ${where}, in a transaction that began ${seconds} s ago`,
      cure: `Writes that need those rows fail. Have its owner end the transaction, or undo it with \`${end}\`.`,
    };
  });
}

async function examineGrants(db: Database): Promise<Diagnosis> {
  const { roles, tables } = await readOpenGrants(db);
  return judge(
    'SQL grants',
    roles.length === 0,
    `${roles.length > 0 ? roles.join(', ') : 'no public or anonymous role'} can read or change Daybit's tables`,
    `They hold balances, and the secret that signs tokens. Run \`REVOKE ALL ON ${tables.join(', ')} FROM ${roles.join(', ')}\`, and see "Grants" in docs/connecting.md.`,
    'failure',
  );
}

async function examineServer(
  db: ServerDatabase,
  { version, readOnlyBy, binlogFormat }: ServerFacts,
): Promise<Diagnosis[]> {
  const found = [
    judge(
      'SQL role',
      readOnlyBy === null,
      readOnlyBy === null ? 'a primary' : `the server is read-only: ${readOnlyBy} is on`,
      'Give Daybit the address of the primary, or finish the switchover.',
      'failure',
    ),
  ];
  if (binlogFormat !== null) {
    const cure = 'Set binlog_format to ROW or MIXED: with STATEMENT the server refuses writes at READ COMMITTED.';
    found.push(
      judge('SQL binary log', binlogFormat !== 'STATEMENT', `binlog_format is ${binlogFormat}`, cure, 'failure'),
    );
  }
  if (db.engine === 'postgres') {
    // Loaded here, because it needs PostgreSQL's driver.
    const { examineCitus } = await import('./doctor-citus.js');
    found.push(await examineGrants(db), ...(await examineCitus(db)));
  }
  return [...found, ...(await examineLocks(db, version))];
}

async function examineFile(db: Database): Promise<Diagnosis[]> {
  const disk = await readDiskFacts(db);
  return disk ? [judgeDisk(disk)] : [];
}

/** It only reads, so it can also say why a server that answers takes no writes. */
export async function examineSql({ db }: Store): Promise<Diagnosis[]> {
  const facts = await readServerFacts(db);
  const { version, clockMs, durability } = facts;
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
    ...(await (db instanceof ServerDatabase ? examineServer(db, facts) : examineFile(db))),
  ];
}

function examineRedis(facts: RedisFacts): Diagnosis[] {
  const { version, isReplica, evictionPolicy, memoryUsed, appendOnly, hasReplica, skewMs } = facts;
  return [
    judgeVersion('Redis version', version),
    judge(
      'Redis role',
      !isReplica,
      isReplica ? 'a read-only replica' : 'a primary',
      'Give Daybit the address of the primary, or finish the switchover. SQL answers meanwhile.',
      'failure',
    ),
    judge(
      'Redis eviction',
      evictionPolicy === 'noeviction',
      `maxmemory-policy is ${evictionPolicy}`,
      'Set it to noeviction: eviction drops presence, and keeps check-ins out of the queue.',
    ),
    judge(
      'Redis memory',
      memoryUsed < 0.9,
      memoryUsed ? `${Math.round(memoryUsed * 100)}% of maxmemory in use` : 'no maxmemory',
      'Raise maxmemory, or run `daybit archive`.',
    ),
    judge(
      'Redis durability',
      appendOnly || hasReplica,
      `appendonly is ${appendOnly ? 'yes' : 'no'}, and it has ${hasReplica ? 'a' : 'no'} replica`,
      'To use the intake queue, set appendonly yes. Until then, each check-in waits for SQL.',
    ),
    judgeClock('Redis clock', skewMs),
  ];
}

/** A Cluster has several primaries. For each check this reports the first that fails it. */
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
