// A proxy passes a COMMIT on, loses the server's answer, and gives an error of its own.
import { describe, expect, test } from 'vitest';
import { startProxy } from '../faults/proxy.js';
import { has } from '../faults/rig.js';
import { rejectsWith } from '../support/scenario.js';
import { sqlCommand } from '../support/servers.js';
import { createDatabase, servers } from '../support/storage.js';
import { openWithProgram } from './daybit.js';

function mysqlError(number, state) {
  const body = Buffer.concat([Buffer.from([0xff, number & 255, number >> 8]), Buffer.from(`#${state}server lost`)]);
  return Buffer.concat([Buffer.from([body.length, 0, 0, 1]), body]);
}

const POSTGRES_IS_READY = 'Z\0\0\0\x05I';

function postgresError(state) {
  const fields = `SERROR\0C${state}\0Mserver lost\0\0`;
  return Buffer.from(`E\0\0\0${String.fromCharCode(fields.length + 4)}${fields}${POSTGRES_IS_READY}`, 'latin1');
}

const ENGINES = {
  mysql: {
    // The status of the last OK: no transaction is open, and no more results follow.
    end: '\0\0\0\x02\0\0\0',
    errors: [mysqlError(2013, 'HY000'), mysqlError(1927, '08S01'), mysqlError(1180, 'HY000')],
    refuse: `CREATE TRIGGER fail BEFORE INSERT ON daybit_outbox FOR EACH ROW SIGNAL SQLSTATE '45000'`,
  },
  postgres: {
    end: POSTGRES_IS_READY,
    errors: ['08P01', '40003', '57014', 'XX000'].map(postgresError),
    refuse: 'ALTER TABLE daybit_outbox ADD CHECK (false) NOT VALID',
  },
};

for (const [engine, { end, errors, refuse }] of Object.entries(ENGINES)) {
  describe.skipIf(!has(engine))(`an error at the commit, on ${engine}`, () => {
    test("is outcome_unknown if it is a proxy's, and says that nothing was written if that is proved", async () => {
      const database = await createDatabase(servers[engine]);
      const proxy = await startProxy(database);
      const p = (await openWithProgram({ database: proxy.url })).program('p');
      await p.checkIn('mei');
      for (const [index, instead] of errors.entries()) {
        const grant = () => p.grant('mei', { points: 1 }, { idempotencyKey: `gift-${index}` });
        proxy.onRequest = (text) => /INSERT INTO daybit_ledger.*COMMIT\0?$/s.test(text) && { end, instead };
        await rejectsWith(grant(), 'outcome_unknown', /server lost.*may have been stored/);
        proxy.onRequest = () => {};
        expect(await grant()).toMatchObject({ replayed: true, status: { balances: { points: index + 1 } } });
      }

      await sqlCommand(database, refuse);
      await rejectsWith(p.checkIn('kai'), 'unavailable', /Nothing was written/);
    });
  });
}
