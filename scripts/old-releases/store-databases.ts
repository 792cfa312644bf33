// Stores the databases from which the upgrade tests start: `npm run store-databases -- FORMAT [SERVER...]`.
//
// It builds the release of that format from git's history, and has it play test/upgrades/story-FORMAT.ts on each server.
// It then stores the database, what Redis holds, and the answers that the release gives. It needs pg_dump and
// mariadb-dump. What is stored already is left alone: every later version must open it as it is.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Sqlite from 'better-sqlite3';
import { Redis } from 'ioredis';
import { buildCommit, RELEASES } from '../../test/support/builds.js';
import { createCitusDatabase, startCitus } from '../../test/support/citus.js';
import { sqlCommand, startMysql, startPostgres, startRedis } from '../../test/support/servers.js';

const PREFIX = 'stored';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });

/** Without comments, empty lines, and the commands that only the dump program's own client knows. */
const plainSql = (dump) => dump.replace(/^(--|\\|\/\*M!999999).*$/gm, '').replace(/^\n/gm, '');

function dumpMysql(database) {
  const { port, pathname } = new URL(database);
  const server = ['--no-defaults', '--host=127.0.0.1', `--port=${port}`, '--user=root'];
  const dump = run('mariadb-dump', ...server, '--compact', '--hex-blob', '--single-transaction', pathname.slice(1));
  return plainSql(dump).replace(/DEFINER=\S+ /g, '');
}

const dumpPostgres = (database, ...flags) =>
  plainSql(run('pg_dump', '--table=daybit_*', '--no-owner', '--rows-per-insert=1000', ...flags, database));

/** pg_dump does not say which tables are distributed, so Citus is asked. */
function dumpCitus(database) {
  const distribute = `SELECT format('SELECT create_distributed_table(%L, %L, %s);', table_name, distribution_column,
    CASE WHEN table_name = 'daybit_partitions'::regclass THEN format('shard_count => %s, colocate_with => ''none''', shard_count)
      ELSE 'colocate_with => ''daybit_partitions''' END)
    FROM citus_tables ORDER BY table_name <> 'daybit_partitions'::regclass, table_name::text`;
  return [
    dumpPostgres(database, '--schema-only'),
    'RESET search_path;\n',
    run('psql', '--no-psqlrc', '--tuples-only', '--no-align', '--command', distribute, database),
    dumpPostgres(database, '--data-only'),
  ].join('');
}

async function createOn({ url }) {
  await sqlCommand(url, 'CREATE DATABASE stored_daybit');
  return `${url}/stored_daybit`;
}

const SERVERS = {
  mysql: { start: startMysql, create: createOn, dump: dumpMysql },
  postgres: { start: startPostgres, create: createOn, dump: dumpPostgres },
  citus: { start: () => startCitus(2), create: ({ urls }) => createCitusDatabase(urls), dump: dumpCitus },
};

/** Gives for each key the command that writes it again. Redis's own DUMP could not be read by an older Redis. */
const READ_KEYS = `local commands = {}
for _, key in ipairs(redis.call('KEYS', '*')) do
  local kind, values = redis.call('TYPE', key).ok, {}
  if kind == 'string' then table.insert(commands, { key, 'SET', redis.call('GET', key) })
  elseif kind == 'hash' then table.insert(commands, { key, 'HSET', unpack(redis.call('HGETALL', key)) })
  elseif kind == 'set' then table.insert(commands, { key, 'SADD', unpack(redis.call('SMEMBERS', key)) })
  elseif kind == 'zset' then
    for _, member in ipairs(redis.call('ZRANGE', key, 0, -1)) do
      table.insert(commands, { key, 'ZADD', redis.call('ZSCORE', key, member), member })
    end
  elseif kind ~= 'stream' or redis.call('XLEN', key) > 0 then return redis.error_reply('Cannot store ' .. key) end
end
return commands`;

async function readRedis(url) {
  const client = new Redis(url);
  const commands = await client.callBuffer('EVAL', READ_KEYS, 0).finally(() => client.disconnect());
  return commands.map(([key, command, ...values]) => [
    String(key).slice(PREFIX.length),
    String(command),
    ...values.map((value) => value.toString('base64')),
  ]);
}

/** `save` must not wait for anything, so that the release cannot change the database after Redis has been read. */
async function play({ openDaybit }, story, options, save) {
  const clock = { now: story.START };
  const daybit = await openDaybit({ ...options, timeZone: story.TIME_ZONE, now: () => clock.now });
  try {
    const credentials = await story.fill(daybit, clock);
    const redis = options.redis && (await readRedis(options.redis));
    save();
    return { credentials, redis, answers: await story.answersOf(daybit, credentials) };
  } finally {
    await daybit.close();
  }
}

function storeSqlite(release, story, target, folder) {
  const database = join(folder, 'daybit.db');
  return play(release, story, { database }, () => {
    const file = new Sqlite(database);
    file.prepare('VACUUM INTO ?').run(`${target}.sqlite`);
    file.close();
  });
}

async function storeServer(release, story, target, { start, create, dump }) {
  const [server, redis] = await Promise.all([start(), startRedis()]);
  try {
    const options = { database: await create(server), redis: redis.url, redisPrefix: PREFIX };
    return await play(release, story, options, () => writeFileSync(`${target}.sql`, dump(options.database)));
  } finally {
    await Promise.all([server.stop(), redis.stop()]);
  }
}

const [format, ...named] = process.argv.slice(2);
// A further story of a format is named as `3-books`.
const commit = RELEASES[Number.parseInt(format, 10)];
if (!commit) throw new Error(`Give a format that was released: ${Object.keys(RELEASES).join(' or ')}.`);
// Format 3 was the first that ran on Citus.
const names = named.length > 0 ? named : ['sqlite', 'mysql', 'postgres', ...(Number(format) >= 3 ? ['citus'] : [])];
const story = await import(`../../test/upgrades/story-${format}.js`);
const folder = mkdtempSync(join(tmpdir(), 'daybit-release-'));
try {
  const release = await import(buildCommit(commit, folder).library);
  for (const name of names) {
    const target = fileURLToPath(new URL(`../../test/upgrades/databases/format-${format}-${name}`, import.meta.url));
    if (existsSync(`${target}.json`)) continue;
    const stored = await (name === 'sqlite'
      ? storeSqlite(release, story, target, folder)
      : storeServer(release, story, target, SERVERS[name]));
    writeFileSync(`${target}.json`, `${JSON.stringify(stored)}\n`);
    console.log(`Stored format ${format} on ${name}.`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
