// Before migration 5 the books had no notes. After that upgrade, this sweep adds those that the entries of the time need.

import { filedDaysOf } from '../formats/booked-parts.js';
import type { Source } from '../rules/program/source.js';
import type { Transaction } from '../sql/database.js';
import { scanLedgers } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { readNames, readVersionTimes } from '../sql/names.js';
import { bookedPartsIn, OldClocks } from './booked-days.js';
import { type Catalog, ownerOf } from './catalog.js';
import { Changes } from './changes.js';
import { readableMembers } from './members.js';
import type { SweepType } from './sweeps.js';

/** When entries went with an erased user, and with each deleted program of the wallet. Either took all that they had. */
async function lossesOf(tx: Transaction, { settings }: Catalog, { id }: Source): Promise<number[]> {
  const { atMs, lastErasureMs } = settings.migration5;
  const [names, [first]] = await Promise.all([readNames(tx), readVersionTimes(tx, id)]);
  const deletions = names
    .filter(({ kind, wallet }) => kind === 'deleted' && wallet === id)
    .map(({ deletion }) => Math.min(deletion?.atMs ?? atMs, atMs));
  return lastErasureMs !== null && lastErasureMs >= (first?.savedMs ?? 0) ? [...deletions, lastErasureMs] : deletions;
}

export const noteOldEntries: SweepType = {
  async step(store, tx, { source, users, slots, isFirst }) {
    const catalog = store.catalogs.current;
    const changes = new Changes(catalog, store.nowMs());
    const { postings } = changes.effects;
    const owner = ownerOf(catalog, source);

    const members = readableMembers(await readMembers(tx, source.id, users));
    const droppedUntilMs = Math.max(0, ...members.map(({ stored }) => stored.carriedAtMs));
    const lostUntilMs = Math.max(droppedUntilMs, ...(isFirst ? await lossesOf(tx, catalog, source) : []));
    if (lostUntilMs > 0) postings.noteGone(source.id, (await OldClocks.of(tx, catalog, owner)).dayAt(lostUntilMs));

    for await (const page of scanLedgers(tx, source.id, { slots })) {
      const old = page.filter(({ bookedDay }) => bookedDay === null);
      const partsOf = await bookedPartsIn(tx, catalog, source, old);
      for (const entry of old) {
        for (const { day } of partsOf(entry)) {
          const { from, to } = filedDaysOf(day, owner.rules);
          if (entry.link.day < from || entry.link.day > to) postings.noteStray(source.id, day, entry.link.day);
        }
      }
    }
    await changes.writeTo(tx);
    store.sync.noteWrite();
  },
};
