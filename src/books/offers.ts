// The items and guaranteed prizes of a program, as one user would find them.

import type { Reader } from '../members/reader.js';
import type { Member } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import { todayIn } from '../rules/program/source.js';
import type { StockOf } from '../rules/views/points.js';
import { ALL_DAYS, readWins, winKey } from '../sql/stock.js';
import type { Store } from '../store/store.js';
import type { EpochDay } from '../time/days.js';

export async function readOffers<Offer>(
  store: Store,
  reader: Reader,
  program: string,
  user: string,
  offersOf: (member: Member, rules: Rules, nowMs: number, stockOf: StockOf) => Offer[],
): Promise<Offer[]> {
  const source = await store.catalogs.source(program, 'program');
  const nowMs = store.nowMs();
  const today = todayIn(source, nowMs);
  const counts = new Map((await readWins(store.reads, source.id, [today])).map((count) => [winKey(count), count.won]));
  // Redis does not hold what a user has bought or won, so the member comes from SQL.
  return reader.read(source, user, true, (member, rules) =>
    offersOf(member, rules, nowMs, (pool, { id, stock: { total = Infinity, perDay = Infinity } }) => {
      const goneOn = (day: EpochDay): number => counts.get(winKey({ source: source.id, day, pool, prize: id })) ?? 0;
      return Math.max(0, Math.min(total - goneOn(ALL_DAYS), perDay - goneOn(today)));
    }),
  );
}
