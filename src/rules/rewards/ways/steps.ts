import { amountsField, listOf, oneOf } from '../../../input/fields.js';
import { limits } from '../../../plumbing/limits.js';
import type { RewardRule } from '../reward-rule.js';
import type { Way } from './way.js';

export function afterOf({ after = 'restart' }: RewardRule): NonNullable<RewardRule['after']> {
  return after;
}

/** The nth day of a round pays the nth step. */
export const steps: Way = {
  fields: {
    steps: listOf(amountsField, 1, limits.rewardEntries).optional(),
    after: oneOf(['restart', 'repeat_last', 'stop']).optional(),
  },
  amountsOf: (rule) => rule.steps ?? [],
  earnedBy(rule, amountIn) {
    const [steps, after] = [rule.steps ?? [], afterOf(rule)];
    let round = 0;
    const sums = [0, ...steps.map((step) => (round += amountIn(step)))];
    const { length } = steps;
    if (after === 'restart') return (counter) => Math.floor(counter / length) * round + (sums[counter % length] ?? 0);
    const beyond = after === 'stop' ? 0 : amountIn(steps.at(-1));
    return (counter) => sums[counter] ?? round + (counter - length) * beyond;
  },
};
