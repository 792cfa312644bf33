import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { redisCommand, sqlCommand, startMysql, startRedis } from '../test/support/servers.js';

/** One MariaDB and one Redis for both sides, with a sync on every commit. All that `defer` is given ends with the benchmark. */
export async function withRig(run) {
  const endings = [];
  const defer = (end) => endings.unshift(end);
  try {
    const folder = mkdtempSync(join(tmpdir(), 'daybit-bench-'));
    defer(() => rmSync(folder, { recursive: true }));
    const mysql = await startMysql([
      '--innodb-flush-log-at-trx-commit=1',
      '--innodb-log-file-size=1G',
      '--innodb-buffer-pool-size=4G',
    ]);
    defer(mysql.stop);
    const redis = await startRedis();
    defer(redis.stop);
    await run({
      folder,
      defer,
      pids: { mysql: mysql.pid, redis: redis.pid },
      redisUrl: redis.url,
      async storage(name) {
        await sqlCommand(mysql.url, `CREATE DATABASE ${name}`);
        return { database: `${mysql.url}/${name}`, redis: redis.url, redisPrefix: name };
      },
      redisBytes: async () => Number(/used_memory:(\d+)/.exec(await redisCommand(redis.url, 'info', 'memory'))[1]),
    });
  } finally {
    for (const end of endings) await end();
  }
}

/** Starts a file of this folder as a process, and gives the first message that it sends. */
export async function startChild(file, settings) {
  const child = fork(new URL(file, import.meta.url), [JSON.stringify(settings)]);
  const ended = once(child, 'exit');
  const [message] = await Promise.race([
    once(child, 'message'),
    ended.then(() => Promise.reject(new Error(`${file} ended early`))),
  ]);
  return { child, message, stop: () => Promise.all([child.kill(), ended]) };
}
