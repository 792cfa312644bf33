// What every check needs to know of the database beside the rows that it checks.

import { Effects } from '../../formats/effects.js';
import { type Counters, readCounters } from '../../sql/counters.js';
import type { Queries } from '../../sql/database.js';
import { scanOutbox } from '../../sql/outbox.js';
import { readSweeps, type SweepRow } from '../../sql/sweeps.js';
import type { Catalog } from '../../store/catalog.js';
import { dropDeleted, isReadable } from '../../store/fold.js';
import type { Store } from '../../store/store.js';

/** Enough to check members. Their rows must not change meanwhile, so `queries` is a snapshot or holds their locks. */
export interface Context {
  queries: Queries;
  catalog: Catalog;
  sweeps: readonly SweepRow[];
  nowMs: number;
}

/** The whole database at one moment. */
export interface Snapshot extends Context {
  counters: Counters;
  /** The effects that are still in the outbox, and so are missing from the stored bitmaps, boards and books. */
  pending: Effects;
}

export async function readSnapshot(store: Store, queries: Queries): Promise<Snapshot> {
  const counters = await readCounters(queries);
  const catalog = await store.catalogs.at(counters.config, queries);
  const pending = new Effects();
  for await (const rows of scanOutbox(queries))
    for (const { effects } of rows.filter(isReadable)) pending.append(effects);
  dropDeleted(pending, catalog);
  return { queries, catalog, sweeps: await readSweeps(queries), nowMs: store.nowMs(), counters, pending };
}
