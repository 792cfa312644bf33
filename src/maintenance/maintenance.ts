import { flagField, functionField, parse, parseZone, strict, wholeNumber } from '../input/fields.js';
import type { CheckInQueue } from '../members/queue.js';
import type { Writer } from '../members/writer.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import { changeZone } from '../store/time-zone.js';
import type { Maintenance } from './api.js';
import { archive } from './archive.js';
import { detach } from './detach.js';
import { doctor } from './doctor.js';
import { dropLeftovers } from './drop-leftovers.js';
import { health } from './health.js';
import { Probes } from './probes.js';
import { rebuild } from './rebuild.js';
import { undoEarlyJobs } from './verify/clock-jump.js';
import { verify } from './verify/verify.js';

const onProgress = functionField<OnProgress>().optional();
export const archiveSettings = {
  archiveDay: wholeNumber(2, 28).optional(),
  ledgerDays: wholeNumber(limits.fewestLedgerDays, limits.counter).optional(),
  presenceDays: wholeNumber(1, limits.counter).optional(),
};
const archiveOptions = strict({ ...archiveSettings, onProgress });
const rebuildOptions = strict({ onProgress });
const verifyOptions = strict({ repair: flagField.optional(), trustLedger: flagField.optional(), onProgress });

export function createMaintenance(store: Store, writer: Writer, queue: CheckInQueue, tasks: Tasks): Maintenance {
  const parts = { store, writer, queue, tasks, probes: new Probes(store) };
  return {
    health: () => health(parts),
    async doctor() {
      // Shows whether the outbox can be folded now. The health check reports it if SQL is down.
      await store.sync.checkNow().catch(store.onError);
      return doctor(store, await health(parts, 'large'));
    },
    async archive(options = {}) {
      const settings = parse(archiveOptions, options, 'options');
      await store.clock.requireRight();
      return archive(parts, settings);
    },
    rebuild: (options = {}) => rebuild(store, parse(rebuildOptions, options, 'options').onProgress),
    async verify(given = {}) {
      const options = parse(verifyOptions, given, 'options');
      if (options.repair) await undoEarlyJobs(store, tasks);
      await dropLeftovers(store);
      return verify(store, tasks, options);
    },
    detach: () => detach(store),
    async changeTimeZone(zone) {
      const timeZone = parseZone(zone, 'timeZone');
      await store.catalogs.change((tx, catalog) => changeZone(tx, catalog, timeZone, store.nowMs()));
      await tasks.begin('recount', 'file_streaks');
    },
  };
}
