// A reward rule as people write it.

import { z } from 'zod';
import {
  type Amounts,
  amountsField,
  dayField,
  expecting,
  type Fault,
  listOf,
  nameField,
  oneOf,
  strict,
  tableOf,
  wholeNumber,
  zodIssue,
} from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { COUNTS, type Count } from './counts.js';
import { dateRangeProblem } from './window.js';

/** The keys that each choose a way to pay. */
const WAYS = ['steps', 'every', 'milestones', 'dates'] as const;

const milestoneKey = z
  .string()
  .refine(
    (key) => /^[1-9]\d*$/.test(key) && +key <= limits.counter,
    expecting(`a whole number from 1 to ${limits.counter}`, { code: 'whole_number', min: 1, max: limits.counter }),
  );
const milestonesField = tableOf(milestoneKey, amountsField, limits.rewardEntries, '{ "7": { "points": 50 } }');

const rewardRuleKeys = strict({
  id: nameField,
  /** Needed with `steps`, `every` and `milestones`. */
  count: oneOf(Object.keys(COUNTS) as [Count, ...Count[]]).optional(),
  /** What the 1st, 2nd, … day of a round gives. */
  steps: listOf(amountsField, 1, limits.rewardEntries).optional(),
  /** What follows the last step. Default `restart`. */
  after: oneOf(['restart', 'repeat_last', 'stop']).optional(),
  /** Pays `give` at each multiple of this. */
  every: wholeNumber(1, limits.counter).optional(),
  give: amountsField.optional(),
  /** What the counter gives on reaching each value. */
  milestones: (milestonesField as z.ZodType<Record<number, Amounts>>).optional(),
  /** What each date gives when it counts. */
  dates: tableOf(dayField, amountsField, limits.rewardEntries, '{ "2027-01-01": { "points": 88 } }').optional(),
  /** The rule sees only the days from `from` to `to`, and only the user's first so many. Default: all. */
  from: dayField.optional(),
  to: dayField.optional(),
  firstDays: wholeNumber(1, limits.firstDays).optional(),
});

/** One way to earn. It has exactly one of `steps`, `every`, `milestones` and `dates`. */
export interface RewardRule extends z.infer<typeof rewardRuleKeys> {}

function ruleProblem(rule: RewardRule): Fault | null {
  const [way, another] = WAYS.filter((key) => rule[key] !== undefined);
  if (!way || another) return [`must have exactly one of ${WAYS.slice(0, -1).join(', ')} and ${WAYS.at(-1)}.`];
  if (way === 'dates' && rule.count) return ['has dates, which count nothing. Remove count.'];
  if (way !== 'dates' && !rule.count) return [`needs count to go with ${way}, such as "streak" or "total".`];
  if (rule.after && !rule.steps) return ['has after, which goes with steps only. Remove it.'];
  const outside = Object.keys(rule.dates ?? {}).find((date) => date < (rule.from ?? date) || date > (rule.to ?? date));
  if (outside)
    return [
      `has the date ${outside} outside from and to, where it would never pay. Remove one or the other.`,
      { code: 'date_outside_rule', date: outside },
    ];
  return !rule.every === !rule.give ? dateRangeProblem(rule) : ['must have every and give together.'];
}

export const rewardRuleField: z.ZodType<RewardRule> = rewardRuleKeys.superRefine((rule, context) => {
  const problem = ruleProblem(rule);
  if (problem) context.addIssue(zodIssue(problem));
});

export function afterOf({ after = 'restart' }: RewardRule): NonNullable<RewardRule['after']> {
  return after;
}

/** The assets that a rule can pay, in the order of their names. */
export function assetsOf({ steps = [], give = {}, milestones = {}, dates = {} }: RewardRule): string[] {
  const payments = [...steps, give, ...Object.values(milestones), ...Object.values(dates)];
  return [...new Set(payments.flatMap(Object.keys))].sort();
}
