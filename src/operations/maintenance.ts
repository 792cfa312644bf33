// Watching a database, and keeping it in order.

import { flagField, functionField } from '../input/fields.js';
import { archive, archiveSettings } from '../maintenance/archive.js';
import { detach } from '../maintenance/detach.js';
import { doctor } from '../maintenance/doctor.js';
import { health } from '../maintenance/health.js';
import { rebuild } from '../maintenance/rebuild.js';
import { healthShape } from '../maintenance/results.js';
import { verify } from '../maintenance/verify/verify.js';
import type { OnProgress } from '../plumbing/progress.js';
import { changeZone } from '../store/time-zone.js';
import { zone } from './fields.js';
import { type Given, operation } from './operation.js';

const onProgress = functionField<OnProgress>().optional();

const archiveOptions = { ...archiveSettings, onProgress };
export interface ArchiveOptions extends Given<typeof archiveOptions> {}

const verifyOptions = {
  repair: flagField.optional(),
  /** Lets a repair take balances from a ledger that may lack entries, which can lose points. */
  trustLedger: flagField.optional(),
  onProgress,
};
export interface VerifyOptions extends Given<typeof verifyOptions> {}

export const maintenance = {
  /** Never rejects. */
  health: operation({
    run: (engine) => health(engine, 'small'),
    result: healthShape,
    http: {
      method: 'GET',
      path: '/v1/health',
      summary: 'Connections and every lag',
      answers: { 200: 'Also when `ok` is false.' },
      access: { role: 'read' },
    },
  }),

  /** Checks connections, versions, eviction, durability, lag and clocks. */
  doctor: operation({ run: doctor }),

  /**
   * Writes the expiries that are due, and packs the ledger entries from before yesterday. For the months that have closed,
   * it compacts their bitmaps and frees what Redis holds of them. The worker does this by itself.
   */
  archive: operation({
    input: archiveOptions,
    async run(engine, options) {
      await engine.store.clock.requireRight();
      return archive(engine, options);
    },
  }),

  /** Empties Redis and fills it from SQL, while check-ins go on. */
  rebuild: operation({
    input: { onProgress },
    run: ({ store }, { onProgress }) => rebuild(store, onProgress),
  }),

  /** Works out counters, balances, bitmaps and boards again from the marks and the ledger, and compares. */
  verify: operation({
    input: verifyOptions,
    run: ({ store, sweeps }, options) => verify(store, sweeps, options),
  }),

  /** Changes the database's zone. Stored days stay as they are, and a day that it skips is excused. */
  changeTimeZone: operation({
    input: { timeZone: zone },
    positional: (timeZone: string) => ({ timeZone }),
    async run({ store, sweeps }, { timeZone }) {
      await store.catalogs.change((tx, catalog) => changeZone(tx, catalog, timeZone, store.nowMs()));
      await sweeps.begin('recount', 'file_streaks');
    },
  }),

  /**
   * Makes a copy of a database independent of its original: it gets its own identity, secret for tokens and Redis keys,
   * and loses its subscribers, deliveries and API keys. Open the copy without Redis to do this. It is refused at the
   * address from which a subscriber's events are sent.
   */
  detach: operation({ run: ({ store }) => detach(store) }),
};
