import { erasePacked } from '../sql/ledger.js';
import { deleteLeftover, readLeftovers } from '../sql/leftovers.js';
import { everyPartition } from '../sql/partitions.js';
import type { Store } from '../store/store.js';

/** An erasure cannot take a user's entries out of a damaged pack. This does it once the pack has been restored. */
export async function dropLeftovers({ db }: Store): Promise<void> {
  for (const leftover of await readLeftovers(db)) {
    const { source, month, slot } = leftover;
    await db.transaction(async (tx) => {
      // A user's partition follows from their id, which is gone, so each partition is tried.
      for (const own of everyPartition(tx)) if ((await erasePacked(own, source, month, [slot])).length > 0) return;
      deleteLeftover(tx, leftover);
    });
  }
}
