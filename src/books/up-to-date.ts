// What must be done before the books are read. Each step throws if it fails, since a figure that is short looks complete.

import type { DueExpiries } from '../members/expire.js';
import { DaybitError } from '../plumbing/errors.js';
import { isRunningFor, readSweeps, type SweepKind } from '../sql/sweeps.js';
import type { Store } from '../store/store.js';
import { FIRST_STEPS, type Sweeps } from '../store/sweeps.js';

export interface BookParts {
  store: Store;
  sweeps: Sweeps;
  dueExpiries: DueExpiries;
}

/** After an upgrade, a sweep over the ledger gives the books what the old format did not keep. */
export async function requireSwept(
  { store, sweeps }: BookParts,
  kind: SweepKind,
  sources: readonly number[],
): Promise<void> {
  const isRunning = async (): Promise<boolean> => {
    const all = await readSweeps(store.reads);
    return sources.some((source) => isRunningFor(all, kind, source));
  };
  if (!(await isRunning())) return;
  // Each program has a sweep of its own. In a small database this finishes them all.
  for (let left = store.catalogs.current.written.size; left > 0; left -= FIRST_STEPS) await sweeps.begin(kind);
  if (await isRunning())
    throw new DaybitError(
      'unavailable',
      'The books are still being filled in from the ledger, after an upgrade. Ask again later.',
    );
}
