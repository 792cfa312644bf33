import { describe, expect, onTestFinished, test } from 'vitest';
import { cancelAbandoned } from '../../src/sql/citus/abandoned.js';
import { WRITES_LOCK } from '../../src/sql/citus/settings.js';
import { openDatabase } from '../../src/sql/open.js';
import { has, own } from '../faults/rig.js';
import { addWorker, startCitus } from '../support/citus.js';
import { sqlCommand } from '../support/servers.js';
import { connectPostgres } from '../support/storage.js';
import { until } from '../support/until.js';

if (has('citus')) {
  describe('a coordinator of Citus that is not listed among the nodes', () => {
    test('gives the name that a stuck transaction has on its workers', async () => {
      const { urls } = await own(startCitus(1));
      const [coordinator, worker] = urls.map((url) => `${url}/postgres`);
      for (const url of [coordinator, worker]) await sqlCommand(url, 'CREATE EXTENSION citus');
      await addWorker(coordinator, worker);
      await sqlCommand(coordinator, 'DELETE FROM pg_dist_node WHERE groupid = 0');
      const stuck = await connectPostgres(coordinator);
      const [{ gpid }] = (await stuck.query('SELECT citus_backend_gpid() AS gpid')).rows;
      const cancelled = stuck.query(`SELECT pg_advisory_xact_lock_shared(${WRITES_LOCK}), pg_sleep(60)`).catch(String);

      const db = await openDatabase(coordinator);
      onTestFinished(() => db.close());
      expect(await until(async () => (await cancelAbandoned(db))[0], 30_000)).toBe(`citus_internal gpid=${gpid}`);
      expect(await cancelled).toMatch(/canceling statement/);
    });
  });
}
