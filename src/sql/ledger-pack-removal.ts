// Takes users' entries out of packs.
import { encodeSlots } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import type { EpochDay, EpochMonth } from '../time/days.js';
import type { Queries, Transaction } from './database.js';
import { PackQueue } from './ledger-pack-queue.js';
import { contentsFor, listPacksOf, nameOf, PACKS_AT_ONCE, type Pack, rewritePack } from './ledger-packs.js';
import { readMembers } from './members.js';
import { readUsers } from './users.js';

const NO_BYTES = Buffer.alloc(0);

/** Those in a pack's list who are still members. Repairs visit only members, so no other user is a reason to keep it. */
async function holdersOf(queries: Queries, { source, slots }: Pack): Promise<Slot[]> {
  const users = await readUsers(queries, slots);
  const members = await readMembers(queries, source, [...users.values()]);
  return members.map(({ slot }) => slot).sort((a, b) => a - b);
}

export interface Removal {
  slots: ReadonlySet<Slot>;
  /** Whether to remove the entries that one of those users has under a day. */
  goes(slot: Slot, day: EpochDay): boolean;
  /**
   * What becomes of a damaged pack, out of which no entries can be picked. With `spare` it stays for its other users,
   * since it may yet be restored. With `wipe` its bytes are removed, and these users leave its list. Both delete a pack
   * that has no other users.
   */
  ifDamaged: 'keep' | 'spare' | 'wipe';
}

/** Gives those of the users who still have entries in a damaged pack. */
export async function removePacked(
  tx: Transaction,
  source: number,
  month: EpochMonth,
  { slots, goes, ifDamaged }: Removal,
): Promise<Slot[]> {
  const left: Slot[] = [];
  const queue = await PackQueue.of(() => listPacksOf(tx, source, month, slots));
  while (queue.next) {
    for (const { pack, rows } of await queue.lock(tx, PACKS_AT_ONCE)) {
      if (rows) {
        const kept = rows.filter(({ slot, filed_day }) => !(slots.has(slot) && goes(slot, filed_day)));
        if (kept.length < rows.length) rewritePack(tx, pack, kept.length > 0 ? contentsFor(pack, kept) : null);
      } else if (ifDamaged !== 'keep') {
        const others = (await holdersOf(tx, pack)).filter((slot) => !slots.has(slot));
        if (others.length === 0) rewritePack(tx, pack, null);
        else if (ifDamaged === 'spare') left.push(...pack.slots.filter((slot) => slots.has(slot)));
        else rewritePack(tx, pack, { days: pack.days, slots: encodeSlots(nameOf(pack), others), entries: NO_BYTES });
      }
    }
  }
  return left;
}
