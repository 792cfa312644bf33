import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { dealer, POPULATION } from './check-in.js';
import { masksOf, partsOf, pointsFor } from './classic.js';
import { contest, IN_FLIGHT, printRates, rateOf } from './measure.js';
import { checkIn, idOf, openWithClock, seed, TODAY } from './population.js';

/** A row of bits for each user and month, a row of points, and a transaction for each check-in; with Daybit's settings. */
function openPlain(path) {
  const db = new Sqlite(path);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 16000;
    CREATE TABLE months (user_id INTEGER, month INTEGER, bit_log INTEGER, PRIMARY KEY (user_id, month)) WITHOUT ROWID;
    CREATE TABLE points_log (id INTEGER PRIMARY KEY, user_id INTEGER, day INTEGER, points INTEGER);
    CREATE INDEX points_by_user ON points_log (user_id)`);
  const read = db.prepare('SELECT bit_log FROM months WHERE user_id = ? AND month = ?').pluck();
  const write = db.prepare('INSERT INTO months VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET bit_log = excluded.bit_log');
  const pay = db.prepare('INSERT INTO points_log (user_id, day, points) VALUES (?, ?, ?)');
  db.transaction(() => {
    for (let index = 0; index < POPULATION.users; index++)
      for (const month of masksOf(index, POPULATION)) write.run(idOf(index), ...month);
  })();
  const record = db.transaction((user) => {
    const { month, offset } = partsOf(TODAY);
    const bits = read.get(user, month) ?? 0;
    if (bits & (1 << offset)) throw new Error('already checked in');
    write.run(user, month, bits | (1 << offset));
    pay.run(user, TODAY, pointsFor(1 + Math.clz32(~(bits << (32 - offset)))));
  });
  return { record, close: () => db.close() };
}

export async function onSqlite({ folder, defer }) {
  const { daybit, p } = await openWithClock({ database: join(folder, 'daybit.db') }, { day: TODAY });
  const plain = openPlain(join(folder, 'plain.db'));
  defer(() => Promise.all([daybit.close(), plain.close()]));
  await seed(p, POPULATION);
  const [ours, theirs] = [dealer(POPULATION.users), dealer(POPULATION.users)];
  const rates = await contest({
    'a transaction each': () => rateOf(theirs(30_000), 1, plain.record),
    Daybit: () => rateOf(ours(45_000), IN_FLIGHT, (user) => checkIn(p, user), daybit.flush),
    'Daybit, idempotency keys': () =>
      rateOf(ours(45_000), IN_FLIGHT, (user) => checkIn(p, user, { idempotencyKey: `${user}-${TODAY}` }), daybit.flush),
  });
  printRates(`Durable check-ins, SQLite, ${IN_FLIGHT} in flight`, rates);
}
