// Who was merged into a user. The audit list knows, since it names every merge by slots and is kept for good.
import type { Slot } from '../formats/slots.js';
import { type MergeRow, readMergesInto } from '../sql/audit.js';
import type { Queries } from '../sql/database.js';
import { readUsers } from '../sql/users.js';

/** The merges into a user, those into their guests, and so on, oldest first. None leads on through `without`. */
async function mergesTowards(queries: Queries, account: Slot, without?: Slot): Promise<MergeRow[]> {
  const [merges, seen]: [MergeRow[][], Set<Slot | undefined>] = [[], new Set([account, without])];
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
  const all = await mergesTowards(queries, account);
  // A merge can be turned round later. The former guest then holds everything, and is the account.
  const holder = all.reduce((at, { slot, intoSlot }) => (slot === at ? intoSlot : at), account);
  const merges = holder === account ? all : await mergesTowards(queries, account, holder);
  const guests = new Set(merges.map(({ slot }) => slot).filter((slot) => slot !== account && slot !== holder));
  return readUsers(queries, [...guests]);
}
