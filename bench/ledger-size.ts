// Bytes for each ledger entry, as rows and once packed, on every engine.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { openDaybit } from '../dist/index.js';
import { sqlCommand, startPostgres } from '../test/support/servers.js';
import { drive, IN_FLIGHT, print, timed } from './measure.js';
import { chance, checkIn, DAY_MS, idOf, RULES, shuffled, TODAY } from './population.js';

const POPULATIONS = {
  dense: { users: 2000, days: 30, density: 1 },
  sparse: { users: 40_000, days: 30, density: 0.05 },
  few: { users: 20, days: 730, density: 1 },
};
/** The last day of a month that has closed by `TODAY`. */
const LAST_DAY = TODAY - 51;

/** For each engine, a statement's runner and the bytes of a table with its indexes. */
const ENGINES = {
  sqlite: {
    async run(database, text) {
      const file = new Sqlite(database);
      const statement = file.prepare(text);
      const rows = statement.reader ? statement.all() : statement.run();
      file.close();
      return rows;
    },
    size: (table) => [
      `SELECT SUM(pgsize) AS bytes FROM dbstat WHERE name IN (SELECT name FROM sqlite_master WHERE tbl_name = '${table}')`,
    ],
  },
  mysql: {
    run: sqlCommand,
    size: (table) => [
      `ANALYZE TABLE ${table}`,
      `SELECT data_length + index_length AS bytes FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '${table}'`,
    ],
  },
  postgres: {
    run: sqlCommand,
    size: (table) => [`VACUUM ${table}`, `SELECT pg_total_relation_size('${table}') AS bytes`],
  },
};

async function measure({ run, size }, database, { users, days, density }, isFrozen) {
  let nowMs = (LAST_DAY - days) * DAY_MS;
  const daybit = await openDaybit({ database, now: () => new Date(nowMs), onError: console.error });
  try {
    await daybit.programs.put('p', RULES);
    const p = daybit.program('p');
    // Everyone gets a slot first, so that a day's users are spread over all of them.
    await daybit.tags.add(
      'known',
      Array.from({ length: users }, (_, index) => idOf(index)),
    );
    let entries = 0;
    for (let day = LAST_DAY - days + 1; day <= LAST_DAY; day++) {
      const comers = shuffled(users).filter((index) => chance(index, day) < density);
      nowMs = (day + 0.5) * DAY_MS;
      await drive(comers, IN_FLIGHT, (index) => checkIn(p, idOf(index)));
      entries += comers.length;
    }
    if (!isFrozen) {
      // A month cannot be waited for. This gives each entry a time of day of its own, at which it was also written.
      const instant = `at_ms - ${DAY_MS / 2} + (version * 7919 + slot * 31) * (version * 104729 + slot * 613) % 86399993`;
      await run(
        database,
        `UPDATE daybit_ledger SET written_ms = ${instant} + (slot + version) % 3, at_ms = ${instant}`,
      );
    }
    const bytesEach = async (table) => {
      let rows;
      for (const statement of size(table)) rows = await run(database, statement);
      return (rows[0].bytes / entries).toFixed(1);
    };
    nowMs = TODAY * DAY_MS;
    const { ms, result } = await timed(() => daybit.archive());
    assert.equal(result.packedEntries, entries);
    const read = await timed(() => p.ledger(idOf(1), { limit: 1000 }));
    return [
      entries,
      await bytesEach('daybit_ledger_packs'),
      // It is empty now. InnoDB frees its pages a little later, and PostgreSQL keeps those of the index.
      await bytesEach('daybit_ledger'),
      Math.round((entries / ms) * 1000),
      `${read.result.entries.length} in ${read.ms.toFixed(0)} ms`,
    ];
  } finally {
    await daybit.close();
  }
}

export async function ledgerSizes({ folder, storage, defer }) {
  const postgres = await startPostgres();
  defer(postgres.stop);
  const newDatabase = {
    sqlite: async (name) => join(folder, `${name}.db`),
    mysql: async (name) => (await storage(name)).database,
    postgres: (name) => sqlCommand(postgres.url, `CREATE DATABASE ${name}`).then(() => `${postgres.url}/${name}`),
  };
  const rows = [];
  for (const [name, engine] of Object.entries(ENGINES)) {
    for (const [use, population] of Object.entries(POPULATIONS)) {
      for (const clock of ['frozen', 'real']) {
        const database = await newDatabase[name](`${use}_${clock}`);
        rows.push([`${name}, ${use}, ${clock}`, ...(await measure(engine, database, population, clock === 'frozen'))]);
      }
    }
  }
  print('The ledger of closed months: bytes an entry, with indexes', [
    ['engine, use, clock', 'entries', 'packs', 'kept for new rows', 'packed a second', "one user's ledger"],
    ...rows,
  ]);
}
