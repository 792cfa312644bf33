// A reward rule in the form that writes and statuses use.

import type { Amounts } from '../../input/fields.js';
import { readDay } from '../../time/days.js';
import { amountOf } from '../assets.js';
import { COUNTS, type Count, type Counting, EACH_DAY } from './counts.js';
import { afterOf, assetsOf, type RewardRule } from './reward-rule.js';
import { compileWindow, type Window } from './window.js';

/** How much of one asset a counter has earned in all, by the time that it has a value. */
type EarnedAt = (counter: number) => number;

export interface CompiledReward {
  id: string;
  counting: Counting;
  window: Window | null;
  /** In the order of their names. */
  assets: { asset: string; earnedAt: EarnedAt }[];
  /** For a rule with `steps`, which a status shows as a row of boxes. */
  cycle: { count: Count; steps: Amounts[]; after: NonNullable<RewardRule['after']> } | null;
}

function earnedBySteps(steps: number[], after: RewardRule['after']): EarnedAt {
  let round = 0;
  const sums = [0, ...steps.map((amount) => (round += amount))];
  const { length } = steps;
  if (after === 'restart') return (counter) => Math.floor(counter / length) * round + (sums[counter % length] ?? 0);
  const beyond = after === 'stop' ? 0 : (steps.at(-1) ?? 0);
  return (counter) => sums[counter] ?? round + (counter - length) * beyond;
}

/** Has a branch for each way to pay. */
function earnedBy(rule: RewardRule, asset: string): EarnedAt {
  const { steps, every, give = {}, milestones, dates = {} } = rule;
  const amountIn = (amounts: Amounts): number => amountOf(amounts, asset);
  if (steps) return earnedBySteps(steps.map(amountIn), afterOf(rule));
  if (every) {
    const amount = amountIn(give);
    return (counter) => Math.floor(counter / every) * amount;
  }
  if (milestones) {
    const paid = Object.entries(milestones).map(([at, amounts]) => ({ at: +at, amount: amountIn(amounts) }));
    return (counter) => paid.reduce((sum, { at, amount }) => (at <= counter ? sum + amount : sum), 0);
  }
  const byDay = new Map<number | null, number>(
    Object.entries(dates).map(([date, amounts]) => [readDay(date), amountIn(amounts)]),
  );
  return (day) => byDay.get(day) ?? 0;
}

export function compileReward(rule: RewardRule): CompiledReward {
  // Every status shares the steps, so no caller may change them.
  const steps = rule.steps && (Object.freeze(rule.steps.map((step) => Object.freeze({ ...step }))) as Amounts[]);
  return {
    id: rule.id,
    counting: rule.dates ? EACH_DAY : COUNTS[rule.count as Count],
    window: compileWindow(rule),
    assets: assetsOf(rule).map((asset) => ({ asset, earnedAt: earnedBy(rule, asset) })),
    cycle: steps ? { count: rule.count as Count, steps, after: afterOf(rule) } : null,
  };
}
