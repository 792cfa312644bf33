// Real servers on free loopback ports, in temporary folders.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import mysql from 'mysql2/promise';
import pg from 'pg';
import { until } from './until.js';

const run = promisify(execFile);
const isRoot = process.getuid?.() === 0;

export function findProgram(names, moreFolders = []) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...moreFolders];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const debianPostgres = existsSync('/usr/lib/postgresql')
  ? readdirSync('/usr/lib/postgresql').map((version) => `/usr/lib/postgresql/${version}/bin`)
  : [];
const initdb = findProgram(['initdb'], debianPostgres);

/** The variables name other builds to test, such as Valkey or MySQL. */
export const programs = {
  redis: process.env.DAYBIT_TEST_REDIS_SERVER ?? findProgram(['redis-server', 'valkey-server']),
  mysql: process.env.DAYBIT_TEST_MYSQLD ?? findProgram(['mariadbd', 'mysqld']),
  postgres: initdb && join(dirname(initdb), 'postgres'),
};

/**
 * Below the range that outgoing connections take theirs from, so that it stays free while its server is down, and above
 * 10080, the highest port that `fetch` and browsers refuse.
 */
export async function freePort() {
  for (;;) {
    const port = 11_000 + Math.floor(Math.random() * 20_000);
    const probe = createServer().listen(port, '127.0.0.1');
    const isFree = await once(probe, 'listening').then(Boolean, () => false);
    await new Promise((resolve) => probe.close(resolve));
    if (isFree) return port;
  }
}

/** `kill` is `kill -9`, and `start` brings the server back on the same port and data. */
async function supervise({ folder, command, args, ping, stopSignal = 'SIGKILL', user = {} }) {
  let child;
  const signal = async (name) => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    const exited = once(child, 'exit');
    // The whole group, which is this server and the processes that it forked.
    process.kill(name === 'SIGKILL' ? -child.pid : child.pid, name);
    await exited;
  };
  const killOnExit = () => child.kill(stopSignal);
  const server = {
    folder,
    get pid() {
      return child.pid;
    },
    async start() {
      let log = '';
      const launch = () => {
        child = spawn(command, args, { cwd: folder, detached: true, stdio: ['ignore', 'pipe', 'pipe'], ...user });
        for (const stream of [child.stdout, child.stderr])
          stream.on('data', (text) => (log = `${log}${text}`.slice(-2000)));
      };
      launch();
      // Just after a kill, what the old processes held may not be free yet.
      await until(() => (child.exitCode === null ? ping().then(() => true) : launch()), 60_000).catch((error) => {
        throw new Error(`${command} did not start: ${error.message}\n${log}`);
      });
    },
    kill: () => signal('SIGKILL'),
    async stop() {
      process.off('exit', killOnExit);
      await signal(stopSignal);
      rmSync(folder, { recursive: true, force: true });
    },
  };
  process.on('exit', killOnExit);
  await server.start();
  return server;
}

/** One command on a connection of its own. */
export async function redisCommand(url, name, ...args) {
  const client = new Redis(url, { lazyConnect: true, retryStrategy: null, enableReadyCheck: false }).on(
    'error',
    () => {},
  );
  try {
    await client.connect();
    return await client.call(name, ...args);
  } finally {
    client.disconnect();
  }
}

export async function startRedis(settings = []) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'daybit-redis-')), await freePort()];
  const url = `redis://127.0.0.1:${port}`;
  const args = ['--port', `${port}`, '--bind', '127.0.0.1', '--dir', folder, '--save', '', ...settings];
  return Object.assign(
    await supervise({ folder, command: programs.redis, args, ping: () => redisCommand(url, 'dbsize') }),
    { port, url },
  );
}

/** Three primaries, each with a replica. `nodes[n + 3]` follows `nodes[n]`. */
export async function startCluster() {
  const nodes = [];
  for (let index = 0; index < 6; index++) {
    const busPort = await freePort();
    const settings = {
      'cluster-enabled': 'yes',
      'cluster-port': busPort,
      'cluster-node-timeout': 2000,
      'repl-diskless-sync-delay': 0,
    };
    const node = await startRedis(Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]));
    nodes.push(Object.assign(node, { busPort, id: await redisCommand(node.url, 'cluster', 'myid') }));
  }
  for (const [index, { url }] of nodes.entries()) {
    await redisCommand(url, 'cluster', 'set-config-epoch', index + 1);
    if (index < 3)
      await redisCommand(url, 'cluster', 'addslotsrange', index * 5462, Math.min(16_383, index * 5462 + 5461));
  }
  for (const [index, { url }] of nodes.entries()) {
    for (const other of nodes.slice(0, index))
      await redisCommand(url, 'cluster', 'meet', '127.0.0.1', other.port, other.busPort);
  }
  for (const [index, { url }] of nodes.slice(3).entries())
    await until(() => redisCommand(url, 'cluster', 'replicate', nodes[index].id), 30_000);
  for (const [index, { url }] of nodes.entries()) {
    await until(async () => (await redisCommand(url, 'cluster', 'info')).includes('cluster_state:ok'), 30_000);
    await until(async () => (await redisCommand(url, 'cluster', 'nodes')).match(/slave/g)?.length === 3, 30_000);
    if (index >= 3)
      await until(
        async () => (await redisCommand(url, 'info', 'replication')).includes('master_link_status:up'),
        30_000,
      );
  }
  return { nodes, urls: nodes.map(({ url }) => url), stop: () => Promise.all(nodes.map((node) => node.stop())) };
}

/** Statements on a connection of their own, to MySQL or PostgreSQL. Gives the rows of a single select. */
export async function sqlCommand(url, text) {
  const isMysql = url.startsWith('mysql');
  const client = isMysql ? await mysql.createConnection({ uri: url, multipleStatements: true }) : new pg.Client(url);
  client.on('error', () => {});
  try {
    if (isMysql) return (await client.query(text))[0];
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

export async function startMysql(settings = []) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'daybit-mysql-')), await freePort()];
  const common = [
    '--no-defaults',
    `--datadir=${folder}/data`,
    `--tmpdir=${folder}`,
    ...(isRoot ? ['--user=root'] : []),
  ];
  const isMariaDb = (await run(programs.mysql, ['--version'])).stdout.includes('MariaDB');
  if (isMariaDb) {
    const install = findProgram(['mariadb-install-db'], [dirname(programs.mysql)]);
    await run(install, [...common, '--auth-root-authentication-method=normal', '--skip-test-db']);
  } else await run(programs.mysql, [...common, '--initialize-insecure']);

  const url = `mysql://root@127.0.0.1:${port}`;
  const listen = [
    `--port=${port}`,
    '--bind-address=127.0.0.1',
    `--socket=${folder}/socket`,
    ...(isMariaDb ? [] : ['--mysqlx=OFF']),
  ];
  const args = [...common, ...listen, '--max-connections=500', ...settings];
  return Object.assign(
    await supervise({ folder, command: programs.mysql, args, ping: () => sqlCommand(url, 'SELECT 1') }),
    { port, url },
  );
}

/** Each setting is `name=value`. */
export async function startPostgres(settings = []) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'daybit-postgres-')), await freePort()];
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  const user = isRoot ? { uid: idOf('-u'), gid: idOf('-g') } : {};
  if (isRoot) chownSync(folder, user.uid, user.gid);
  await run(initdb, ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'], {
    cwd: folder,
    ...user,
  });

  const url = `postgres://postgres@127.0.0.1:${port}`;
  const args = [
    '-D',
    'data',
    '-p',
    `${port}`,
    '-h',
    '127.0.0.1',
    '-k',
    folder,
    '-N',
    '300',
    ...settings.flatMap((setting) => ['-c', setting]),
  ];
  const ping = () => sqlCommand(url, 'SELECT 1');
  return Object.assign(
    await supervise({
      folder,
      command: programs.postgres,
      args,
      ping,
      user: { ...user, env: { ...process.env, HOME: folder } },
      stopSignal: 'SIGQUIT',
    }),
    { port, url },
  );
}
