import type { Amounts } from '../../input/fields.js';
import { type EpochDay, monthOf } from '../../time/days.js';
import { isAbove } from '../assets.js';
import type { Draft } from '../member/draft.js';
import type { Member } from '../member/member.js';
import { isRunning, type Rules } from '../program/compiled.js';
import type { Refusal } from '../results.js';
import { counts } from './marks.js';

/** How many make-ups are left this month, or null if there is no limit. */
export function makeUpsLeft(member: Member, rules: Rules, today: EpochDay): number | null {
  const perMonth = rules.makeUp?.perMonth ?? null;
  return perMonth === null ? null : Math.max(0, perMonth - (member.makeUps.get(monthOf(today)) ?? 0));
}

/** The first thing that stands in the way of making a day up, or null. */
export function makeUpObstacle(
  settled: Draft,
  rules: Rules,
  day: EpochDay,
  today: EpochDay,
  maxCost?: Amounts,
): Refusal | 'duplicate' | null {
  if (settled.flags.blocked) return 'blocked';
  if (!rules.makeUp) return 'make_up_off';
  if (day >= today) return 'not_past';
  if (!isRunning(rules, day)) return 'not_running';
  if (counts(settled.timeline.markOn(day))) return 'duplicate';
  if (today - day > rules.makeUp.windowDays) return 'too_old';
  if (!rules.makeUp.beforeFirstDay && day < (settled.timeline.firstDay ?? Infinity)) return 'before_first_day';
  if (makeUpsLeft(settled, rules, today) === 0) return 'monthly_limit';
  const { cost } = rules.makeUp;
  if (maxCost && isAbove(cost, maxCost)) return 'price_changed';
  return settled.canAfford(cost) ? null : 'insufficient_balance';
}

export function useMakeUp(draft: Draft, today: EpochDay): void {
  const month = monthOf(today);
  // Last month's count is kept, because a change of zone can take the user back into that month.
  const recent = [...draft.makeUps].filter(([usedIn]) => usedIn >= month - 1);
  draft.makeUps = new Map(recent).set(month, (draft.makeUps.get(month) ?? 0) + 1);
}
