import { eraseLeftover, readEntriesIn } from '../sql/ledger.js';
import { deleteLeftover, readLeftovers } from '../sql/leftovers.js';
import { everyPartition } from '../sql/partitions.js';
import { keepWithoutUser } from '../store/erased-entries.js';
import type { Store } from '../store/store.js';
import { firstDayOf, lastDayOf } from '../time/days.js';

/** An erasure cannot take a user's entries out of a damaged pack. This does it once the pack has been restored. */
export async function dropLeftovers({ db, catalogs }: Store): Promise<void> {
  for (const leftover of await readLeftovers(db)) {
    const { source, month, slot } = leftover;
    const catalog = await catalogs.latest();
    // The deletion of a program leaves such entries too, and keeps none.
    const program = catalog.sourcesById.get(source);
    const days = { from: firstDayOf(month), to: lastDayOf(month) };
    await db.transaction(async (tx) => {
      // A user's partition follows from their id, which is gone, so each partition is tried.
      for (const own of everyPartition(tx)) {
        if (program) await keepWithoutUser(own, catalog, program, await readEntriesIn(own, source, days, [slot]));
        if (!(await eraseLeftover(own, leftover))) return;
      }
      deleteLeftover(tx, leftover);
    });
  }
}
