// A MariaDB whose data stays in the folder, and a Redis that starts empty each time.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { findProgram, freePort, programs, redisCommand, sqlCommand } from '../../test/support/servers.js';
import { until } from '../../test/support/until.js';
import { GB, gigabytes, LEFT_FREE_BYTES, lockOf, spareBytes } from './folder.js';

const REDO_BYTES = 4 * GB;
export const SMALL_POOL_BYTES = 4 * GB;
export const LARGE_POOL_BYTES = 12 * GB;
/** Long enough for an earlier server to write out its pool, or for this one to recover from a crash. */
const START_MS = 30 * 60_000;

const SETTINGS = [
  '--innodb-flush-log-at-trx-commit=1',
  '--innodb-flush-method=O_DIRECT',
  `--innodb-log-file-size=${REDO_BYTES}`,
  `--innodb-buffer-pool-size=${SMALL_POOL_BYTES}`,
  `--loose-innodb-buffer-pool-size-max=${LARGE_POOL_BYTES}`,
  // The defaults of these three suit a spinning disk.
  '--innodb-io-capacity=2000',
  '--innodb-io-capacity-max=8000',
  '--innodb-flush-neighbors=0',
  // Every run starts with the same, empty pool.
  '--innodb-buffer-pool-load-at-startup=0',
];

/** The kernel tells the server to shut down when this process ends, even by `kill -9`. */
async function launch(command, ping, log) {
  const child = spawn('setpriv', ['--pdeathsig', 'TERM', ...command], { detached: true, stdio: 'ignore' });
  const ended = once(child, 'exit');
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  await until(() => hasEnded() || ping().then(() => true), START_MS);
  if (hasEnded()) throw new Error(`A server did not start. See ${log}.`);
  return { pid: child.pid, stop: () => Promise.all([child.kill(), ended]) };
}

function install(folder, common) {
  if (spareBytes(folder) < REDO_BYTES + GB)
    throw new Error(`${folder} has no room for MariaDB, if ${gigabytes(LEFT_FREE_BYTES)} are to stay free.`);
  const unfinished = join(folder, 'installing');
  rmSync(unfinished, { recursive: true, force: true });
  const program = findProgram(['mariadb-install-db'], [dirname(programs.mysql)]);
  const settings = [`--datadir=${unfinished}`, '--auth-root-authentication-method=normal', '--skip-test-db'];
  execFileSync(program, [...common, ...settings], { stdio: 'pipe' });
  renameSync(unfinished, join(folder, 'data'));
}

async function startMariaDb(folder) {
  const common = ['--no-defaults', `--tmpdir=${folder}`, `--user=${userInfo().username}`];
  if (!existsSync(join(folder, 'data'))) install(folder, common);
  const [port, log] = [await freePort(), join(folder, 'mariadb.log')];
  const url = `mysql://root@127.0.0.1:${port}`;
  const files = [`--datadir=${folder}/data`, `--socket=${folder}/socket`, `--log-error=${log}`];
  const command = [programs.mysql, ...common, ...files, `--port=${port}`, '--bind-address=127.0.0.1', ...SETTINGS];
  console.log('\nStarting MariaDB, once any earlier one in this folder has stopped.');
  const ping = () => sqlCommand(url, 'CREATE DATABASE IF NOT EXISTS large');
  return { url, ...(await launch(['flock', '--no-fork', lockOf(folder), ...command], ping, log)) };
}

async function startRedis(folder) {
  const [port, log] = [await freePort(), join(folder, 'redis.log')];
  const url = `redis://127.0.0.1:${port}`;
  const settings = ['--port', `${port}`, '--bind', '127.0.0.1', '--dir', folder, '--logfile', log, '--save', ''];
  return { url, ...(await launch([programs.redis, ...settings], () => redisCommand(url, 'dbsize'), log)) };
}

/** `large` is the storage of all the users, and `small` that of the 300,000 with whom they are compared. */
export async function withServers(folder, run) {
  const mysql = await startMariaDb(folder);
  const redis = await startRedis(folder);
  await run({
    folder,
    mysql,
    redis,
    large: { database: `${mysql.url}/large`, redis: `${redis.url}/0` },
    small: { database: `${mysql.url}/small`, redis: `${redis.url}/1` },
  });
  console.log('\nStopping MariaDB, which first writes out its pool.');
  await Promise.all([mysql.stop(), redis.stop()]);
}

export async function innodbStatus({ mysql }) {
  const rows = await sqlCommand(mysql.url, "SHOW GLOBAL STATUS LIKE 'Innodb%'");
  return Object.fromEntries(
    rows.map(({ Variable_name, Value }) => [Variable_name.replace('Innodb_', ''), Number(Value)]),
  );
}
