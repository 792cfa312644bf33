import { z } from 'zod';
import { amountsField, expecting, tableOf } from '../../../input/fields.js';
import { limits } from '../../../plumbing/limits.js';
import type { Way } from './way.js';

const milestoneKey = z
  .string()
  .refine(
    (key) => /^[1-9]\d*$/.test(key) && +key <= limits.counter,
    expecting(`a whole number from 1 to ${limits.counter}`, { code: 'whole_number', min: 1, max: limits.counter }),
  );

/** Reaching each of some numbers pays once. */
export const milestones: Way = {
  fields: {
    milestones: tableOf(milestoneKey, amountsField, limits.rewardEntries, '{ "7": { "points": 50 } }').optional(),
  },
  amountsOf: (rule) => Object.values(rule.milestones ?? {}),
  earnedBy(rule, amountIn) {
    const paid = Object.entries(rule.milestones ?? {}).map(([at, amounts]) => ({ at: +at, amount: amountIn(amounts) }));
    return (counter) => paid.reduce((sum, { at, amount }) => (at <= counter ? sum + amount : sum), 0);
  },
};
