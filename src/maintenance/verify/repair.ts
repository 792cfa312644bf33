// Mends what `verify` found. Each step is a short transaction, so check-ins, boards and reports go on meanwhile.

import { newMember, todayOf } from '../../rules/member/member.js';
import { bookedDayAt, type Source } from '../../rules/program/source.js';
import { readShards, writeWhole } from '../../sql/bitmaps.js';
import { deleteCarried, writeCarried } from '../../sql/carried.js';
import { distrustRedis, lockCounter } from '../../sql/counters.js';
import type { Transaction } from '../../sql/database.js';
import { clearChanges, giveUpLostEntries } from '../../sql/ledger.js';
import { lockMember } from '../../sql/members.js';
import { deleteMemo, writeMemos } from '../../sql/memos.js';
import { deleteAllMonths, writeMonths } from '../../sql/months.js';
import { forUser } from '../../sql/partitions.js';
import { readSweeps, startRecount } from '../../sql/sweeps.js';
import { bitmapOf, bytesOf } from '../../store/bitmap.js';
import { carriedRowOf } from '../../store/carried.js';
import { foldPage } from '../../store/fold.js';
import { loadedIfReadable } from '../../store/members.js';
import type { Store } from '../../store/store.js';
import type { Sweeps } from '../../store/sweeps.js';
import { giveBack } from '../early-expiries.js';
import type { Correction, Findings } from './findings.js';
import { sumWallets } from './ledger.js';
import { gatherEvidence, monthRowsOf, verifyMember } from './members.js';
import { type MemoFault, type MemoHolder, memoFaults } from './memos.js';
import { raiseCounter } from './places.js';
import { repairStock } from './stock.js';
import { verifySnapshot } from './verifier.js';

const MOST_PASSES = 3;

/** The member's row must be locked. Says whether all of them were mended. */
async function repairMemos(
  tx: Transaction,
  source: Source,
  holder: MemoHolder,
  trustLedger: boolean,
): Promise<boolean> {
  const faults: MemoFault[] = [];
  for await (const fault of memoFaults(tx, source, [holder], trustLedger)) faults.push(fault);
  const sure = faults.filter(({ problem }) => !problem.needsDecision);
  for (const { name, value } of sure) if (value === undefined) deleteMemo(tx, source.id, holder.slot, name);
  writeMemos(
    tx,
    sure.flatMap(({ name, value }) =>
      value === undefined ? [] : { source: source.id, slot: holder.slot, name, value },
    ),
  );
  return sure.length === faults.length;
}

/** Checks the member again under their lock, because they may have written after the snapshot. Says whether all of it was mended. */
function repairMember(store: Store, source: Source, user: string, trustLedger: boolean): Promise<boolean> {
  return store.write(
    forUser(store.db, user),
    (tx) => lockMember(tx, source.id, user),
    async (row, changes, tx) => {
      if (!row) return true;
      const { slot } = row;
      const context = { queries: tx, catalog: changes.catalog, sweeps: await readSweeps(tx), nowMs: store.nowMs() };
      const ledgers = await sumWallets(context, [source.wallet], [slot, slot]);
      const [evidence] = await gatherEvidence(context, source, [user], ledgers);
      if (!evidence) return true;
      const { stored, isInDoubt, mayStore } = verifyMember(source, evidence, trustLedger);
      const holder = { user, slot, stored, ledger: evidence.ledger, isInDoubt, memoCount: 1 };
      const isMended = (await repairMemos(tx, source, holder, trustLedger)) && !isInDoubt;
      if (!mayStore) return isMended;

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
        if (damaged.length + lost.length > 0)
          changes.effects.postings.noteGone(source.id, bookedDayAt(source, context.nowMs));
      }
      // A revoke reads this summary of the dropped entries. One that lacks the lost entries would take too little back.
      const summary = lost.length > 0 ? undefined : evidence.carriedRow?.summary;
      if (!isInDoubt && stored.carriedAtMs) writeCarried(tx, [carriedRowOf(row, stored, summary)], 'replace');
      else if (!isInDoubt) deleteCarried(tx, source.id, slot);
      return isMended;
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
 * Changes only the bits that were wrong, so that whatever was folded after the snapshot stays. A correction is outdated if
 * its user has written meanwhile, so the shard is checked again until nothing is found. Says whether that was reached.
 */
async function repairBitmaps(store: Store, shard: number): Promise<boolean> {
  for (let pass = 0; pass <= MOST_PASSES; pass++) {
    await store.sync.flush();
    const { corrections } = await verifySnapshot(store, { onlyShard: shard });
    if (corrections.length === 0) return true;
    for (const correction of corrections) await correct(store, correction);
  }
  return false;
}

/** Posts the difference between the books and the users' balances under today, as issued or as erased. */
async function repairBooks(store: Store): Promise<void> {
  const { bookErrors } = await verifySnapshot(store);
  await store.write(
    store.db,
    async () => {},
    async (_, { effects }) => {
      for (const { source, asset, lacking } of bookErrors) {
        const { day } = todayOf({ timeZone: null }, source.rules, store.nowMs());
        effects.postings.add(source.id, day, asset, lacking > 0 ? 'issued' : 'erased', '', Math.abs(lacking));
        // No entry stands for this posting.
        effects.postings.noteGone(source.id, day);
      }
    },
  );
  await store.sync.flush();
}

/** Says whether all of it was mended. */
export async function repairAll(
  store: Store,
  sweeps: Sweeps,
  findings: Findings,
  trustLedger: boolean,
): Promise<boolean> {
  const mended: boolean[] = [];
  // Repairing a program can give up its damaged packs, which the repair of its wallet's owner must still see.
  const ownersFirst = findings.members.toSorted(([a], [b]) => Number(a.wallet !== a.id) - Number(b.wallet !== b.id));
  for (const [source, user] of ownersFirst) mended.push(await repairMember(store, source, user, trustLedger));
  for (const [source, user] of findings.earlyExpiries) mended.push(await giveBack(store, source, user));
  for (const error of findings.stockErrors) await repairStock(store.db, error);
  for (const counter of findings.lowCounters) await raiseCounter(store.db, counter);
  for (const shard of findings.shards) mended.push(await repairBitmaps(store, shard));
  if (findings.booksMayBeWrong) await repairBooks(store);
  const { sources, config } = await store.catalogs.latest();
  await store.db.transaction(async (tx) => {
    // Redis may hold what was wrong.
    await distrustRedis(tx);
    for (const { id, name, kind } of sources.values())
      if (kind === 'program' && findings.boards.has(name)) startRecount(tx, id, config);
  });
  await store.sync.checkNow();
  await sweeps.finish('recount');
  return mended.every(Boolean);
}
