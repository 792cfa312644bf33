// A guaranteed prize (保底) is won at the latest by the nth draw since the user last won it.
import type { Draw } from '../entry-details.js';
import { type Draft, withAmount } from '../member/draft.js';
import type { Member } from '../member/member.js';
import type { Guarantee } from './pool-rule.js';

/** The most draws that it can still take. */
export function drawsUntil(member: Member, pool: string, { prize, draws }: Guarantee): number {
  return Math.max(1, draws - (member.sinceWin.get(`${pool} ${prize.id}`) ?? 0));
}

export function countDraw(draft: Draft, { pool, prize, towards }: Draw): void {
  if (!towards) return;
  const key = `${pool} ${towards[0]}`;
  draft.sinceWin = withAmount(draft.sinceWin, key, prize === towards[0] ? 0 : (draft.sinceWin.get(key) ?? 0) + 1);
}

/** For a draw whose prize is taken back. A win since then has started the count again, which stays so. */
export function uncountDraw(draft: Draft, { pool, towards }: Draw): void {
  if (!towards) return;
  const key = `${pool} ${towards[0]}`;
  if ((draft.wins.get(key) ?? 0) === towards[1])
    draft.sinceWin = withAmount(draft.sinceWin, key, Math.max(0, (draft.sinceWin.get(key) ?? 0) - 1));
}
