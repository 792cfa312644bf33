// The most bytes that the ledger takes while a month goes by and closes, in this build and in the other.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { openDaybit } from '../dist/index.js';
import { sqlCommand, startPostgres } from '../test/support/servers.js';
import { drive, IN_FLIGHT, print, timed, whole } from './measure.js';
import { buildOther } from './other-build.js';
import { checkIn, DAY_MS, idOf, RULES, shuffled } from './population.js';

const USERS = Number(process.env.DAYBIT_BENCH_USERS ?? 10_000);
const FIRST_DAY = Date.UTC(2026, 3, 1) / DAY_MS;
/** April, and the days of May until April closes. */
const [MONTH_DAYS, DAYS] = [30, 37];

/** `bytes` is what the ledger's two tables take of the disk, with their indexes and their free pages. */
const ENGINES = {
  sqlite: {
    create: async ({ folder }, name) => join(folder, `${name}.db`),
    // All the file's free pages count as the ledger's.
    async bytes(database) {
      const file = new Sqlite(database);
      const { bytes } = file
        .prepare(`SELECT SUM(pgsize) + (SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size) AS bytes
          FROM dbstat WHERE aggregate = TRUE AND name IN (SELECT name FROM sqlite_master WHERE tbl_name LIKE 'daybit_ledger%')`)
        .get();
      file.close();
      return bytes;
    },
  },
  mysql: {
    create: async ({ storage }, name) => (await storage(name)).database,
    async bytes(database) {
      const select = `SELECT SUM(file_size) AS bytes FROM information_schema.innodb_sys_tablespaces
        WHERE name LIKE CONCAT(DATABASE(), '/daybit_ledger%')`;
      return Number((await sqlCommand(database, select))[0].bytes);
    },
  },
  postgres: {
    async create({ defer }, name) {
      const { url, stop } = await startPostgres();
      defer(stop);
      await sqlCommand(url, `CREATE DATABASE ${name}`);
      return `${url}/${name}`;
    },
    async bytes(database) {
      const select =
        "SELECT pg_total_relation_size('daybit_ledger') + pg_total_relation_size('daybit_ledger_packs') AS bytes";
      return Number((await sqlCommand(database, select))[0].bytes);
    },
    // A day passes in under a second, which is too fast for autovacuum. This one comes a whole day after the rows were deleted.
    endDay: (database) => sqlCommand(database, 'VACUUM ANALYZE daybit_ledger, daybit_ledger_packs'),
  },
};

async function measure({ bytes, endDay }, database, open) {
  let nowMs = FIRST_DAY * DAY_MS;
  // An entry also holds the real time of its write, which in real use goes with its own.
  const realNow = Date.now;
  Date.now = () => nowMs;
  const daybit = await open({ database, now: () => new Date(nowMs), onError: console.error });
  try {
    await daybit.programs.put('p', RULES);
    const p = daybit.program('p');
    const order = shuffled(USERS);
    const found = { peak: 0, packed: 0, packingMs: 0 };
    for (let day = 0; day < DAYS; day++) {
      // Users come in another order each day, and each at a time of their own.
      const comers = order.map((_, turn) => order[(turn * 7919 + day * 104_729) % USERS]);
      await drive(comers, IN_FLIGHT, (index) => {
        nowMs += 1 + Math.floor((1.8 * Math.random() * DAY_MS) / USERS);
        return checkIn(p, idOf(index));
      });
      found.peak = Math.max(found.peak, await bytes(database));
      if (day === MONTH_DAYS - 1) found.inMonth = found.peak;
      await endDay?.(database);
      nowMs = (FIRST_DAY + day + 1) * DAY_MS;
      await daybit.flush();
      const { ms, result } = await timed(() => daybit.archive());
      found.packed += result.packedEntries;
      if (result.packedEntries > 0) found.packingMs += ms;
      found.peak = Math.max(found.peak, await bytes(database));
    }
    return found;
  } finally {
    await daybit.close();
    Date.now = realNow;
  }
}

export async function ledgerPeak(rig, parts = Object.keys(ENGINES)) {
  const { commit, library } = buildOther(rig.folder);
  const opens = [(await import(library)).openDaybit, openDaybit];
  const rows = [];
  for (const name of parts) {
    const found = [];
    for (const [index, open] of opens.entries())
      found.push(await measure(ENGINES[name], await ENGINES[name].create(rig, `peak${index}`), open));
    const [other, own] = found;
    const cells = (key) => [whole(other[key]), whole(own[key]), (own[key] / other[key]).toFixed(3)];
    const rates = found.map(({ packed, packingMs }) => whole((packed / packingMs) * 1000));
    rows.push([name, ...cells('peak'), ...cells('inMonth'), ...rates]);
  }
  print(`The ledger's bytes at their peak, with ${whole(USERS)} users who come daily`, [
    [
      '',
      commit,
      'this build',
      'share',
      `${commit}, by the 30th`,
      'this build',
      'share',
      `${commit}, packed a second`,
      'this build',
    ],
    ...rows,
  ]);
}
