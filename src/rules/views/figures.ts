// Single figures of a status, for work over many users that needs none of the rest.

import { FREEZES } from '../assets.js';
import { balanceOf, type Member, todayOf } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import { settledFor, settledNow } from '../streaks/freezes.js';
import { streakOn } from '../streaks/streak.js';
import { underRules } from '../streaks/travel.js';
import { afterExpiry } from '../wallets/lots.js';

export function streakNow(member: Member, rules: Rules, nowMs: number): number {
  const today = todayOf(member, rules, nowMs).day;
  // Without a freeze there is nothing to settle.
  const { timeline } = member.balances.has(FREEZES) ? settledFor(member, rules, today) : underRules(member, rules);
  return streakOn(timeline, today, rules.ends);
}

/** The member and the rules must be those of the program that holds the asset: for all but freezes, the wallet's owner. */
export function balanceNow(member: Member, rules: Rules, nowMs: number, asset: string): number {
  if (!member.balances.has(asset)) return 0;
  const present = asset === FREEZES ? settledNow(member, rules, nowMs) : afterExpiry(member, rules, nowMs);
  return balanceOf(present ?? member, asset);
}
