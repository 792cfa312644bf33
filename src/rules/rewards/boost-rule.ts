// A boost as people write it, and in the form that check-ins use.
import { z } from 'zod';
import { dayField, expecting, listOf, nameField, oneOf, strict, zodIssue } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { type DayRange, WEEKDAYS, type Weekday } from '../../time/days.js';
import { compileDateRange, dateRangeProblem } from './window.js';

export interface Boost extends DayRange {
  id: string;
  /** What it adds, in hundredths of the base. */
  hundredths: number;
  weekdays: readonly Weekday[];
  tag: string | null;
  covers(rule: string, asset: string): boolean;
}

const aFactor = expecting(`a number above 1 and up to ${limits.boostTimes}, with at most two decimals`, {
  code: 'factor',
  max: limits.boostTimes,
});

export const boostRuleField = strict({
  /** Rules and boosts share one set of ids. */
  id: nameField,
  /** Above 1 and at most 100, with at most two decimals. With 1.5, it adds half. */
  times: z
    .number(aFactor)
    .gt(1, aFactor)
    .max(limits.boostTimes, aFactor)
    .refine((times) => Math.round(times * 100) / 100 === times, aFactor),
  /** These three test the day that is checked in. */
  from: dayField.optional(),
  to: dayField.optional(),
  weekdays: listOf(oneOf(WEEKDAYS), 1, WEEKDAYS.length).optional(),
  /** A tag that the user must have. */
  tag: nameField.optional(),
  /** The rules and assets that it covers. Default: all but `freezes` and pools. */
  rules: listOf(nameField, 1, limits.rewardRules).optional(),
  assets: listOf(nameField, 1, limits.assetsPerUser).optional(),
}).superRefine((boost, context) => {
  const problem = dateRangeProblem(boost);
  if (problem) context.addIssue(zodIssue(problem));
});

/** Adds to what a check-in pays, when all its conditions hold. */
export interface BoostRule extends z.infer<typeof boostRuleField> {}

/** `isDefault` says which assets a boost covers if it names none. */
export function compileBoost(boost: BoostRule, isDefault: (asset: string) => boolean): Boost {
  const { id, times, weekdays = WEEKDAYS, tag = null, rules, assets } = boost;
  return {
    id,
    hundredths: Math.round(times * 100) - 100,
    ...compileDateRange(boost),
    weekdays,
    tag,
    covers: (rule, asset) => (!rules || rules.includes(rule)) && (assets ? assets.includes(asset) : isDefault(asset)),
  };
}
