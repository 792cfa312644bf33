// A program's rules as people write them.

import { z } from 'zod';
import {
  type Amounts,
  amountsField,
  dayField,
  expecting,
  flagField,
  listOf,
  nameField,
  parse,
  parseZone,
  strict,
  tableOf,
  weekStartField,
  wholeNumber,
  zodIssue,
  zoneField,
} from '../../input/fields.js';
import { invalidField } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { WeekStart } from '../../time/days.js';
import { type GoalRule, goalRuleField } from '../goals/goal-rule.js';
import { type PoolRule, poolRuleField } from '../pools/pool-rule.js';
import { type BoostRule, boostRuleField } from '../rewards/boost-rule.js';
import { assetsOf, rewardRuleField } from '../rewards/earning.js';
import type { RewardRule } from '../rewards/reward-rule.js';
import { afterOf } from '../rewards/ways/steps.js';
import { type RestRule, restRuleField } from '../streaks/rest-rule.js';
import { plainRest } from '../streaks/schedule.js';
import { type AssetRule, assetRuleField } from '../wallets/expiry-rule.js';
import { conflictsIn } from './conflicts.js';

export interface MakeUpRules {
  /** Today minus this is the oldest day that can be made up. */
  windowDays: number;
  /** Counted in the month when the make-up is used. Default: no limit. */
  perMonth?: number;
  /** Default: free. */
  cost?: Amounts;
  /** May a day before the user's first be made up? Default false. */
  beforeFirstDay?: boolean;
}

export interface ProgramRules {
  /** An IANA name. Default: the database's zone. */
  timeZone?: string;
  /** The wall-clock time at which a day begins. Default `00:00`. */
  dayStart?: string;
  /** The first and last day of a campaign. */
  starts?: string;
  ends?: string;
  /** How old a check-in's `at` may be. Default 48. */
  lateHours?: number;
  /** How many freezes a user may hold. Default 2. */
  maxFreezes?: number;
  /** Absent: no make-ups. */
  makeUp?: MakeUpRules;
  /** Absent: a day counts by `checkIn`. */
  goal?: GoalRule;
  /** A change holds from the program's day on which it is saved. */
  rest?: RestRule;
  /** How many days make a week, for weekly streaks. A change holds from the next week. */
  weekGoal?: number;
  /** Default `monday`. It cannot change once the program has a marked day. */
  weekStart?: WeekStart;
  rewards?: RewardRule[];
  boosts?: BoostRule[];
  /** Prize draws. A pool's name can stand wherever an asset is given, and each unit is one draw. */
  pools?: Record<string, PoolRule>;
  /** When assets expire. Only in a program that has no `wallet`. */
  assets?: Record<string, AssetRule>;
  /** Another program, whose balances this one uses for every asset but `freezes`. */
  wallet?: string;
}

const aTime = expecting('a time from "00:00" to "23:59", in quotes');

export const programRulesField = strict({
  timeZone: zoneField.optional(),
  dayStart: z
    .string(aTime)
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, aTime)
    .optional(),
  starts: dayField.optional(),
  ends: dayField.optional(),
  lateHours: wholeNumber(0, limits.lateHours).optional(),
  maxFreezes: wholeNumber(0, limits.maxFreezes).optional(),
  makeUp: strict({
    windowDays: wholeNumber(1, limits.makeUpWindowDays),
    perMonth: wholeNumber(0, limits.counter).optional(),
    cost: amountsField.optional(),
    beforeFirstDay: flagField.optional(),
  }).optional(),
  goal: goalRuleField.optional(),
  rest: restRuleField.optional(),
  weekGoal: wholeNumber(1, 7).optional(),
  weekStart: weekStartField.optional(),
  rewards: listOf(rewardRuleField, 0, limits.rewardRules).optional(),
  boosts: listOf(boostRuleField, 0, limits.boosts).optional(),
  pools: tableOf(nameField, poolRuleField, limits.pools, '{ "chest": { "prizes": [] } }').optional(),
  assets: tableOf(
    nameField,
    assetRuleField,
    limits.expiringAssets,
    '{ "points": { "expires": { "years": 1 } } }',
  ).optional(),
  wallet: nameField.optional(),
}).superRefine(
  (rules, context) => {
    for (const [path, ...fault] of conflictsIn(rules)) context.addIssue(zodIssue(fault, path));
  },
  // The parts can be compared only once each of them is sound.
  { when: ({ issues }) => issues.length === 0 },
);

const ruleDefaults = { dayStart: '00:00', lateHours: 48, maxFreezes: 2, weekStart: 'monday' } as const;

export function parseProgramRules(value: unknown): ProgramRules {
  return tidied(parse(programRulesField, value, 'rules'));
}

/** Rules that `programRulesField` has passed, as they are stored. */
export function tidied(rules: ProgramRules): ProgramRules {
  // Every write and every status works out each asset of each rule.
  if ((rules.rewards ?? []).flatMap(assetsOf).length > limits.assetsPerUser)
    throw invalidField(
      'rules.rewards',
      `pay more than ${limits.assetsPerUser} assets, counted rule by rule. Use fewer.`,
    );
  if (rules.timeZone) rules.timeZone = parseZone(rules.timeZone, 'rules.timeZone');
  return JSON.parse(JSON.stringify(rules));
}

/** The rules with their defaults spelt out, so that two ways to say the same thing are deeply equal. */
export function withDefaults(
  rules: ProgramRules,
): ProgramRules & Required<Pick<ProgramRules, keyof typeof ruleDefaults | 'rewards' | 'boosts' | 'pools' | 'assets'>> {
  return {
    ...ruleDefaults,
    boosts: [],
    pools: {},
    assets: {},
    ...rules,
    rest: plainRest(rules.rest),
    makeUp: rules.makeUp && { cost: {}, beforeFirstDay: false, ...rules.makeUp },
    rewards: (rules.rewards ?? []).map((rule) => (rule.steps ? { ...rule, after: afterOf(rule) } : rule)),
  };
}

/** The program of a new database. */
export const dailyRules: ProgramRules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
