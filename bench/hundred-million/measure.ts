// Measures at whatever size the import has reached. It takes users who were not taken before, so it can be repeated.
import assert from 'node:assert/strict';
import { totalmem } from 'node:os';
import { redisCommand, sqlCommand } from '../../test/support/servers.js';
import { timed, whole } from '../measure.js';
import { printRedisBytes, printSqlBytes, tableBytes } from './bytes.js';
import { aloneOn, raceCheckIns, SMALL_USERS } from './check-ins.js';
import { gigabytes, saveProgress, spareBytes } from './folder.js';
import { printImport } from './import.js';
import { measureReads, measureReports } from './reads.js';
import { innodbStatus, LARGE_POOL_BYTES, SMALL_POOL_BYTES } from './servers.js';
import { deal, expectedReports, FEWEST_USERS, idOf, openOn, rowsOf } from './users.js';

const FILL_SECONDS = 75;
const STATEMENT_TIMEOUT = 1969;
const POOL_STEP_BYTES = 2 ** 27;

/** With fewer users than 100 million the pools shrink in proportion, so that the data still exceeds them. */
function poolsFor(users) {
  return [SMALL_POOL_BYTES, Math.min(LARGE_POOL_BYTES, 0.6 * totalmem())].map(
    (bytes) => Math.ceil((bytes * Math.min(1, users / 1e8)) / POOL_STEP_BYTES) * POOL_STEP_BYTES,
  );
}

const resizePool = ({ mysql }, bytes) => sqlCommand(mysql.url, `SET GLOBAL innodb_buffer_pool_size = ${bytes}`);

/** A server that has run for a while has a full pool. Check-ins alone would take many minutes to fill it. */
async function fillPool(servers, users, poolBytes) {
  const memberBytes = tableBytes(servers).daybit_members;
  const half = Math.floor((users * Math.min(1, poolBytes / memberBytes)) / 2);
  const [{ source }] = await sqlCommand(servers.large.database, 'SELECT source FROM daybit_members LIMIT 1');
  const scan = (from) =>
    sqlCommand(
      servers.large.database,
      `SET STATEMENT max_statement_time = ${FILL_SECONDS} FOR SELECT 1 FROM daybit_members
      WHERE source = ${source} AND user_id >= '${idOf(from)}' LIMIT 1 OFFSET ${half}`,
    ).catch((error) => assert.equal(error.errno, STATEMENT_TIMEOUT, error));
  const { ms } = await timed(() => Promise.all([scan(0), scan(half)]));
  const { buffer_pool_bytes_data: filled } = await innodbStatus(servers);
  console.log(
    `\nThe members take ${gigabytes(memberBytes)}. The pool holds ${gigabytes(filled)} after ${whole(ms / 1000)} s of reading them.`,
  );
}

async function openSmall({ mysql, small }) {
  await sqlCommand(mysql.url, 'DROP DATABASE IF EXISTS small; CREATE DATABASE small');
  const { daybit, p } = await openOn(small);
  await p.importDays(rowsOf(0, SMALL_USERS));
  await daybit.archive();
  const deck = { users: SMALL_USERS, dealt: 0 };
  return { daybit, p, users: SMALL_USERS, checkedIn: 0, take: (count) => deal(deck, count) };
}

async function openLarge({ folder, large }, progress) {
  const { daybit, p } = await openOn(large);
  // The worker may not have had the time to make the last of the stored unions.
  await daybit.archive();
  assert.equal((await daybit.health()).users, progress.users);
  const take = (count) => {
    const indexes = deal(progress, count);
    saveProgress(folder, progress);
    return indexes;
  };
  return { daybit, p, users: progress.users, checkedIn: (await daybit.analytics.today('p')).users, take };
}

export async function measure(servers, progress) {
  const { users } = progress;
  if (users < FEWEST_USERS) throw new Error(`There are only ${whole(users)} users. Run the step "import" first.`);
  if (spareBytes(servers.folder) < 0) throw new Error('The disk is too full to measure.');
  const [expected, pools] = [expectedReports(users), poolsFor(users)];
  printImport(progress);
  printSqlBytes(servers, users);

  await resizePool(servers, pools[0]);
  const large = await openLarge(servers, progress);
  const small = await openSmall(servers);
  const alone = await aloneOn(small, servers);
  for (const poolBytes of pools) {
    await resizePool(servers, poolBytes);
    await fillPool(servers, users, poolBytes);
    const title = `with a pool of ${gigabytes(poolBytes)}`;
    await raceCheckIns(title, servers, { small, large, alone });
    await measureReads(title, large);
  }
  await Promise.all([small.daybit.close(), large.daybit.close()]);

  await redisCommand(servers.small.redis, 'flushdb');
  await printRedisBytes('Redis, which was empty before the measurement', servers);
  await measureReports(servers.large, expected);
}
