// What users' balances were opened with. A member only notes which assets were opened, so the amounts come from the ledger.

import type { Slot } from '../formats/slots.js';
import { getOrAdd, sum } from '../plumbing/collections.js';
import { lastDayIn } from '../rules/revokes/ledger-summary.js';
import type { OpeningPart } from '../rules/wallets/balance-commands.js';
import type { Queries } from '../sql/database.js';
import { readEntriesIn } from '../sql/ledger.js';
import { nextFiledDay } from '../sql/ledger-scan.js';
import { readMembers } from '../sql/members.js';
import { loaded } from '../store/members.js';
import { type EpochDay, earlier, FIRST_DAY, lastDayOf, later, monthOf, plus } from '../time/days.js';

export interface Opening {
  /** None if the ledger no longer has its entries. */
  parts: OpeningPart[];
  /** The day under which the books have it. */
  day: EpochDay;
}

/**
 * For each of up to `LIST_SIZE` balances its opening, or undefined if it has had none. Openings are mostly among a program's
 * first entries, so it reads a month at a time from the oldest, until it has found them all.
 */
export async function readOpenings(
  queries: Queries,
  source: number,
  balances: readonly { user: string; asset: string }[],
): Promise<(Opening | undefined)[]> {
  const rows = await readMembers(queries, source, [...new Set(balances.map(({ user }) => user))]);
  const members = new Map(rows.map((row) => [row.user, loaded(row)]));
  const sought = new Map<Slot, Map<string, Opening>>();
  let newest = FIRST_DAY;
  const openings = balances.map(({ user, asset }) => {
    const row = members.get(user);
    if (!row?.stored.member.opened.includes(asset)) return undefined;
    newest = later(newest, row.stored.ledgerDay ?? FIRST_DAY);
    const opening: Opening = { parts: [], day: FIRST_DAY };
    getOrAdd(sought, row.slot, () => new Map()).set(asset, opening);
    return opening;
  });

  for (let start = FIRST_DAY; sought.size > 0; ) {
    const from = await nextFiledDay(queries, source, start);
    if (from === undefined || from > newest) break;
    const to = earlier(newest, lastDayOf(monthOf(from)));
    for (const entry of await readEntriesIn(queries, source, { from, to }, [...sought.keys()])) {
      // An `import` entry without a note is a freeze that an imported day returned.
      if (entry.kind !== 'import' || entry.note === null) continue;
      for (const [asset, opening] of sought.get(entry.slot) ?? []) {
        // A debit beside the credit has repaid a debt, or spent a freeze.
        const amount = sum(entry.changes.map((change) => (change.asset === asset ? Math.max(0, change.amount) : 0)));
        if (amount === 0) continue;
        opening.parts.push([amount, lastDayIn(entry, asset)]);
        opening.day = entry.bookedDay ?? entry.link.day;
      }
    }
    for (const [slot, byAsset] of sought)
      if ([...byAsset.values()].every(({ parts }) => parts.length > 0)) sought.delete(slot);
    start = plus(to, 1);
  }
  return openings;
}
