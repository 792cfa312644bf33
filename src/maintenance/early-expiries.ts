// A process whose clock is ahead writes off points that are still good. Once the clock is right, its entries lie in the
// future, which tells them from every other expiry.

import { contextOf, decideAlone } from '../members/needs.js';
import { Pending } from '../members/pending.js';
import type { Write } from '../members/write.js';
import { addAmounts } from '../plumbing/collections.js';
import { type Lot, type Member, todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { lockMember } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import { readSweeps } from '../sql/sweeps.js';
import { loadedIfReadable, loadHistories } from '../store/members.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';
import { type LedgerSum, sumWallets } from './verify/ledger.js';

const NOTE = 'Given back: it had expired before its time.';

/** The lots that a user is owed by a wallet's owner. `ledgers` are theirs, in all the wallet's programs. */
export function expiredEarly(
  { rules }: Source,
  member: Member,
  ledgers: readonly (LedgerSum | undefined)[],
  nowMs: number,
): Lot[] {
  const owed = addAmounts(
    new Map<string, number>(),
    ledgers.flatMap((ledger) => [...(ledger?.expiredAhead ?? [])]),
  );
  return [...owed].flatMap(([key, amount]) => {
    const [asset = '', day] = key.split(' ');
    const lastDay = Number(day) as EpochDay;
    return amount > 0 && lastDay >= todayOf(member, rules, nowMs).day ? [{ asset, amount, lastDay }] : [];
  });
}

/** It works out the lots again under the user's lock, so that two repairs give back once. False if the row cannot be read. */
export function giveBack(store: Store, source: Source, user: string): Promise<boolean> {
  return store.write(
    forUser(store.db, user),
    (tx) => lockMember(tx, source.id, user),
    async (locked, changes, tx) => {
      const row = locked && loadedIfReadable(locked);
      if (!row) return !locked;
      const [{ catalog }, nowMs] = [changes, store.nowMs()];
      const reading = { queries: tx, catalog, sweeps: await readSweeps(tx), nowMs };
      const sums = await sumWallets(reading, [source.id], [row.slot, row.slot]);
      const ledgers = [...sums.values()].map((ofProgram) => ofProgram.get(row.slot));
      const lots = expiredEarly(source, row.stored.member, ledgers, nowMs);
      if (lots.length === 0) return true;

      await loadHistories(tx, [row]);
      const write: Write = { source: source.id, user, command: { kind: 'restore', lots }, nowMs, note: NOTE };
      changes.store(await decideAlone(new Pending([write], [row]), contextOf(store, tx, changes)));
      return true;
    },
  );
}
