// Who was merged into a user. The audit list knows, since it names every merge by slots and is kept for good.
import type { Slot } from '../formats/slots.js';
import { groupBy } from '../plumbing/collections.js';
import { type MergeRow, readMergesInto } from '../sql/audit.js';
import type { Queries } from '../sql/database.js';
import { readUsers } from '../sql/users.js';

/** The merges into a user, those into their guests, and so on, oldest first. */
async function mergesTowards(queries: Queries, account: Slot): Promise<MergeRow[]> {
  const [merges, seen]: [MergeRow[][], Set<Slot>] = [[], new Set([account])];
  for (let next = [account]; next.length > 0; ) {
    const found = await readMergesInto(queries, next);
    merges.push(found);
    next = [...new Set(found.map(({ slot }) => slot))].filter((slot) => !seen.has(slot));
    for (const slot of next) seen.add(slot);
  }
  return merges.flat().sort((a, b) => a.id - b.id);
}

/** By slot, the guests of a user and the guests of those, without any who are erased already. */
export async function guestsOf(queries: Queries, account: Slot): Promise<Map<Slot, string>> {
  const merges = await mergesTowards(queries, account);
  // Two users can later be merged the other way. A user's latest merge decides: if it was into them, they are no guest.
  const isGuest = new Map<Slot, boolean>();
  for (const { slot, intoSlot } of merges) isGuest.set(slot, true).set(intoSlot, false);
  const byAccount = groupBy(merges, ({ intoSlot }) => intoSlot);
  const reached = new Set([account]);
  for (const one of reached) for (const { slot } of byAccount.get(one) ?? []) if (isGuest.get(slot)) reached.add(slot);
  reached.delete(account);
  return readUsers(queries, [...reached]);
}
