// Starts the servers that test files share. Each test gets its own database and Redis prefix on them.
import { hasCitus, startCitus } from './citus.js';
import { programs, startCluster, startMysql, startPostgres, startRedis } from './servers.js';

const SERVERS = {
  mysql: { program: programs.mysql, needs: 'mariadbd', start: startMysql },
  postgres: { program: programs.postgres, needs: 'postgres', start: startPostgres },
  citus: { program: hasCitus, needs: 'Citus', start: () => startCitus(2) },
  redis: { program: programs.redis, needs: 'redis-server', start: startRedis },
  cluster: { program: programs.redis, needs: 'redis-server', start: startCluster },
};

export default async function setUp(project) {
  // For a quick run: DAYBIT_TEST_SERVERS=none, or a list such as mysql,redis.
  const wanted = process.env.DAYBIT_TEST_SERVERS?.split(',') ?? Object.keys(SERVERS);
  const started = {};
  const stopAll = async () => void (await Promise.all(Object.values(started).map((server) => server.stop())));
  const starts = Object.entries(SERVERS).map(async ([name, { program, needs, start }]) => {
    if (!wanted.includes(name)) return;
    if (program) started[name] = await start();
    else if (name === 'citus')
      console.warn('Citus is not installed, so its tests are left out. docs/citus.md says how to build it.');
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
