// A boost as people write it, and in the form that check-ins use.

import { z } from 'zod';
import { dayField, expecting, listOf, nameField, oneOf, strict } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { type DayRange, type EpochDay, WEEKDAYS, type Weekday, weekdayOf } from '../../time/days.js';
import type { Levels } from '../levels.js';
import { checkDateRange, compileDateRange } from './window.js';

export interface Boost extends DayRange {
  id: string;
  /** What it adds, in hundredths of the base. */
  hundredths: number;
  weekdays: readonly Weekday[];
  tag: string | null;
  /** The balance of the levels' asset that a user must have. */
  levelBalance: number;
  /** Whether its `rules` name this id. Only then does it cover a task. */
  names(id: string): boolean;
  covers(rule: string, asset: string): boolean;
}

const aFactor = expecting(`a number above 1 and up to ${limits.boostTimes}, with at most two decimals`, {
  code: 'factor',
  max: limits.boostTimes,
});

export const boostRuleField = strict({
  /** Rules, boosts, tasks and items share one set of ids. */
  id: nameField,
  /** Above 1 and at most 100, with at most two decimals. With 1.5, it adds half. */
  times: z
    .number(aFactor)
    .gt(1, aFactor)
    .max(limits.boostTimes, aFactor)
    .refine((times) => Math.round(times * 100) / 100 === times, aFactor),
  /** These three test the day that is checked in, or on which a task is done. */
  from: dayField.optional(),
  to: dayField.optional(),
  weekdays: listOf(oneOf(WEEKDAYS), 1, WEEKDAYS.length).optional(),
  /** A tag that the user must have. */
  tag: nameField.optional(),
  /** The level that the user must have reached before the write. */
  level: nameField.optional(),
  /** The rules and tasks that it covers. Default: all rules, and no task. */
  rules: listOf(nameField, 1, limits.rewardRules + limits.tasks).optional(),
  /** Default: all but `freezes`, pools and the asset of levels. */
  assets: listOf(nameField, 1, limits.assetsPerUser).optional(),
}).superRefine(checkDateRange);

/** Adds to what a check-in or a task pays, when all its conditions hold. */
export interface BoostRule extends z.infer<typeof boostRuleField> {}

/** `isDefault` says which assets a boost covers if it names none. */
export function compileBoost(boost: BoostRule, levels: Levels | null, isDefault: (asset: string) => boolean): Boost {
  const { id, times, weekdays = WEEKDAYS, tag = null, level, rules, assets } = boost;
  return {
    id,
    hundredths: Math.round(times * 100) - 100,
    ...compileDateRange(boost),
    weekdays,
    tag,
    levelBalance: levels?.steps.find((step) => step.id === level)?.at ?? 0,
    names: (rule) => rules?.includes(rule) ?? false,
    covers: (rule, asset) => (!rules || rules.includes(rule)) && (assets ? assets.includes(asset) : isDefault(asset)),
  };
}

export function holdsOn({ from, to, weekdays }: Boost, day: EpochDay): boolean {
  return day >= from && day <= to && weekdays.includes(weekdayOf(day));
}
