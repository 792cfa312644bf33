// A guaranteed prize (保底) is won at the latest by the nth draw since the user last won it.
//
// A draw that is undone stops counting, unless a win has started the count again since. So each count is a tally with a name
// of its own, which its draws note. A merge leaves the account with the tallies of both users, and a win ends them all.

import { type Draft, withAmount } from '../member/draft.js';
import type { Member } from '../member/member.js';
import type { Draw } from '../payment-details.js';
import type { Guarantee } from './pool-rule.js';

function keyOf(pool: string, prize: string, tally = ''): string {
  return `${pool} ${prize} ${tally}`;
}

function talliesOf({ sinceWin }: Member, pool: string, prize: string): [name: string, draws: number][] {
  const start = keyOf(pool, prize);
  return [...sinceWin].flatMap(([key, draws]) => (key.startsWith(start) ? [[key.slice(start.length), draws]] : []));
}

/** The most draws that it can still take. */
export function drawsUntil(member: Member, pool: string, { prize, draws }: Guarantee): number {
  const left = talliesOf(member, pool, prize.id).reduce((most, [, drawn]) => most - drawn, draws);
  return Math.max(1, left);
}

/** What the user's next draw from the pool counts towards. */
export function nextTowards(
  member: Member,
  pool: string,
  { prize }: Guarantee,
  newName: () => string,
): Draw['towards'] {
  return [prize.id, talliesOf(member, pool, prize.id)[0]?.[0] ?? newName()];
}

function addToTally(draft: Draft, key: string, draws: number): void {
  draft.sinceWin = withAmount(draft.sinceWin, key, Math.max(0, (draft.sinceWin.get(key) ?? 0) + draws));
}

export function countDraw(draft: Draft, { pool, prize, towards }: Draw): void {
  if (towards) addToTally(draft, keyOf(pool, ...towards), 1);
  // A win ends the count also at a time when the prize has no guarantee.
  if (draft.sinceWin.size > 0)
    for (const [name, draws] of talliesOf(draft, pool, prize)) addToTally(draft, keyOf(pool, prize, name), -draws);
}

/** For a draw whose prize is taken back. */
export function uncountDraw(draft: Draft, { pool, towards }: Draw): void {
  if (towards) addToTally(draft, keyOf(pool, ...towards), -1);
}
