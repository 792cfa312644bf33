import { erasePacked } from '../sql/ledger.js';
import { deleteLeftover, readLeftovers } from '../sql/leftovers.js';
import { everyPartition } from '../sql/partitions.js';
import type { Store } from '../store/store.js';

/** Takes erased users out of the packs that were damaged at their erasure, and can be read again. */
export async function dropLeftovers({ db }: Store): Promise<void> {
  for (const leftover of await readLeftovers(db)) {
    const { source, month, slot } = leftover;
    await db.transaction(async (tx) => {
      // The partition went with the user's id.
      for (const own of everyPartition(tx)) if ((await erasePacked(own, source, month, [slot])).length > 0) return;
      deleteLeftover(tx, leftover);
    });
  }
}
