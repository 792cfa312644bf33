// Mends what an audit found. Each step is a short transaction, so check-ins, boards and reports go on meanwhile.

import type { Slot } from '../../formats/slots.js';
import { newMember, todayOf } from '../../rules/member/member.js';
import type { Source } from '../../rules/program/source.js';
import { readShards, writeWhole } from '../../sql/bitmaps.js';
import { deleteCarried, writeCarried } from '../../sql/carried.js';
import { lockCounter } from '../../sql/counters.js';
import { clearChanges, giveUpLostEntries } from '../../sql/ledger.js';
import { lockMember } from '../../sql/members.js';
import { deleteAllMonths, writeMonths } from '../../sql/months.js';
import { forUser } from '../../sql/partitions.js';
import { readTasks } from '../../sql/tasks.js';
import { bitmapOf, bytesOf } from '../../store/bitmap.js';
import { carriedRowOf } from '../../store/carried.js';
import { foldPage } from '../../store/fold.js';
import { loadedIfReadable } from '../../store/members.js';
import type { Store } from '../../store/store.js';
import { type LedgerSum, sumLedgers } from './ledger.js';
import { gatherEvidence, monthRowsOf, payersInto, verifyMember } from './members.js';
import { type Correction, Verifier } from './verifier.js';

const MOST_PASSES = 3;

/** Audits the member again under their lock, since they may have written since. Says whether all of it was mended. */
export function repairMember(store: Store, source: Source, user: string, trustLedger: boolean): Promise<boolean> {
  return store.write(
    forUser(store.db, user),
    (tx) => lockMember(tx, source.id, user),
    async (row, changes, tx) => {
      if (!row) return true;
      const { slot } = row;
      const ledgers = new Map<number, Map<Slot, LedgerSum>>();
      const tasks = await readTasks(tx);
      for (const { id } of payersInto(changes.catalog, source.wallet, tasks))
        ledgers.set(id, await sumLedgers(tx, id, [slot, slot], store.nowMs()));
      const [evidence] = await gatherEvidence(tx, changes.catalog, source, [user], ledgers, tasks);
      if (!evidence) return true;
      const { stored, problems, mayStore } = verifyMember(source, evidence, trustLedger);
      const isSure = !problems.some(({ needsDecision }) => needsDecision);
      if (!mayStore) return isSure;

      deleteAllMonths(tx, source.id, slot);
      writeMonths(
        tx,
        monthRowsOf(stored.member.timeline).map((marks) => ({ source: source.id, slot, marks })),
      );
      changes.rewrite(source, row, stored);
      changes.moveExpiry(row, loadedIfReadable(row)?.stored.member ?? newMember, stored.member);
      const { damaged = [], lost = [] } = evidence.ledger ?? {};
      if (trustLedger) {
        for (const link of damaged) clearChanges(tx, source.id, slot, link);
        await giveUpLostEntries(tx, source.id, slot, lost);
      }
      // A summary that lacks the lost entries would let a revoke take too little back.
      const summary = lost.length > 0 ? undefined : evidence.carriedRow?.summary;
      if (isSure && stored.carriedAtMs) writeCarried(tx, [carriedRowOf(row, stored, summary)], 'replace');
      else if (isSure) deleteCarried(tx, source.id, slot);
      return isSure;
    },
  );
}

function correct(store: Store, { name, missing, extra }: Correction): Promise<void> {
  return store.db.transaction(async (tx) => {
    const tick = await lockCounter(tx, 'tick');
    const [row] = extra ? await readShards(tx, name, [name.day]) : [];
    const bitmap = bitmapOf(row).orInPlace(missing);
    writeWhole(tx, tick + 1, [{ ...name, bytes: bytesOf(extra ? bitmap.andNotInPlace(extra) : bitmap) }]);
    // The fold raises the tick to the version that the shard has been given.
    await foldPage(tx, store, { mendRedis: true });
  });
}

/**
 * Corrects only the users who were wrong, which leaves in place what has been folded since the audit's snapshot. One of
 * those users can have written meanwhile, so it looks again until it finds nothing. Says whether it got there.
 */
export async function repairBitmaps(store: Store, shard: number): Promise<boolean> {
  for (let pass = 0; pass <= MOST_PASSES; pass++) {
    await store.sync.flush();
    const corrections: Correction[] = [];
    await store.db.longSnapshot((tx) =>
      Verifier.run(store, tx, { problem: () => {}, bitmap: (found) => corrections.push(found) }, shard),
    );
    if (corrections.length === 0) return true;
    for (const correction of corrections) await correct(store, correction);
  }
  return false;
}

/** Posts the difference between the books and the users' balances under today, as issued or as erased. */
export async function repairBooks(store: Store): Promise<void> {
  const { bookErrors } = await store.db.longSnapshot((tx) => Verifier.run(store, tx, { problem: () => {} }));
  await store.write(
    store.db,
    async () => {},
    async (_, { effects }) => {
      for (const { source, asset, lacking } of bookErrors) {
        const { day } = todayOf({ timeZone: null }, source.rules, store.nowMs());
        effects.postings.add(source.id, day, asset, lacking > 0 ? 'issued' : 'erased', '', Math.abs(lacking));
      }
    },
  );
  await store.sync.flush();
}
