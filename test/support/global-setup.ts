// Starts the servers that test files share. Each test gets its own database and Redis prefix on them.
import { hasCitus, startCitus } from './citus.js';
import { programs, startCluster, startMysql, startPostgres, startRedis } from './servers.js';

/** Check-ins are queued only in a Redis that would keep them. */
const DURABLE = ['--appendonly', 'yes', '--appendfsync', 'no'];

const SERVERS = {
  mysql: { program: programs.mysql, needs: 'mariadbd', start: startMysql },
  postgres: { program: programs.postgres, needs: 'postgres', start: startPostgres },
  partitioned: { program: programs.postgres, needs: 'postgres', start: startPostgres },
  citus: { program: hasCitus, needs: 'Citus', start: () => startCitus(2) },
  redis: { program: programs.redis, needs: 'redis-server', start: () => startRedis(DURABLE) },
  cluster: { program: programs.redis, needs: 'redis-server', start: startCluster },
};

/** To start fewer, set DAYBIT_TEST_SERVERS to none, or to a list such as mysql,redis. Citus runs only when it is named. */
export const wantedServers = (process.env.DAYBIT_TEST_SERVERS ?? 'mysql,postgres,partitioned,redis,cluster').split(',');

export default async function setUp(project) {
  if (wantedServers.includes('citus') && !hasCitus)
    throw new Error('Citus is not installed. docs/citus.md says where to get it.');
  const started = {};
  const stopAll = async () => void (await Promise.all(Object.values(started).map((server) => server.stop())));
  const starts = Object.entries(SERVERS).map(async ([name, { program, needs, start }]) => {
    if (!wantedServers.includes(name)) return;
    if (program) started[name] = await start();
    else
      console.warn(
        `${needs} is not installed, so the tests that need "${name}" are skipped. ./scripts/check installs it.`,
      );
  });
  const failed = (await Promise.allSettled(starts)).find(({ status }) => status === 'rejected');
  if (failed) {
    await stopAll();
    throw failed.reason;
  }
  project.provide(
    'servers',
    Object.fromEntries(Object.entries(started).map(([name, { url, urls }]) => [name, urls ?? url])),
  );
  return stopAll;
}
