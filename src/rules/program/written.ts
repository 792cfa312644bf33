// A program's rules as people write them.

import { z } from 'zod';
import {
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
import { limits } from '../../plumbing/limits.js';
import { boardRuleField } from '../boards/board-rule.js';
import { goalRuleField } from '../goals/goal-rule.js';
import { itemRuleField } from '../items/item-rule.js';
import { levelsRuleField } from '../levels.js';
import { poolRuleField } from '../pools/pool-rule.js';
import { boostRuleField } from '../rewards/boost-rule.js';
import { afterOf, rewardRuleField } from '../rewards/reward-rule.js';
import { restRuleField } from '../streaks/rest-rule.js';
import { normalizedRest } from '../streaks/schedule.js';
import { taskRuleField } from '../tasks/task-rule.js';
import { assetRuleField } from '../wallets/expiry-rule.js';
import { conflictsIn } from './conflicts.js';

const makeUpRulesField = strict({
  /** Today minus this is the oldest day that can be made up. */
  windowDays: wholeNumber(1, limits.makeUpWindowDays),
  /** Counted in the month when the make-up is used. Default: no limit. */
  perMonth: wholeNumber(0, limits.counter).optional(),
  /** Default: free. */
  cost: amountsField.optional(),
  /** May a day before the user's first be made up? Default false. */
  beforeFirstDay: flagField.optional(),
});
export interface MakeUpRules extends z.infer<typeof makeUpRulesField> {}

const aTime = expecting('a time from "00:00" to "23:59", in quotes');

export const programRulesField = strict({
  /** An IANA name. Default: the database's zone. */
  timeZone: zoneField.optional(),
  /** The wall-clock time at which a day begins. Default `00:00`. */
  dayStart: z
    .string(aTime)
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, aTime)
    .optional(),
  /** The first and last day of a campaign. */
  starts: dayField.optional(),
  ends: dayField.optional(),
  /** How old a check-in's `at` may be. Default 48. */
  lateHours: wholeNumber(0, limits.lateHours).optional(),
  /** How many freezes a user may hold. Default 2. */
  maxFreezes: wholeNumber(0, limits.maxFreezes).optional(),
  /** Absent: no make-ups. */
  makeUp: makeUpRulesField.optional(),
  /** Absent: a day counts by `checkIn`. */
  goal: goalRuleField.optional(),
  /** A change holds from the program's day on which it is saved. */
  rest: restRuleField.optional(),
  /** How many days make a week, for weekly streaks. A change holds from the next week. */
  weekGoal: wholeNumber(1, 7).optional(),
  /** Default `monday`. It cannot change once the program has a marked day. */
  weekStart: weekStartField.optional(),
  rewards: listOf(rewardRuleField, 0, limits.rewardRules).optional(),
  boosts: listOf(boostRuleField, 0, limits.boosts).optional(),
  /** What your server pays for, beside check-ins. */
  tasks: listOf(taskRuleField, 0, limits.tasks).optional(),
  /** What users can buy. Items still sell after `ends`. */
  items: listOf(itemRuleField, 0, limits.items).optional(),
  levels: levelsRuleField.optional(),
  /** Leaderboards of what users earned, or of their progress. */
  boards: listOf(boardRuleField, 0, limits.boards).optional(),
  /** Numbers the check-ins of each day, and lists them on the board `today`. */
  places: flagField.optional(),
  /** Prize draws. A pool's name can stand wherever an asset is given, and each unit is one draw. */
  pools: tableOf(nameField, poolRuleField, limits.pools, '{ "chest": { "prizes": [] } }').optional(),
  /** When assets expire. Only in a program that has no `wallet`. */
  assets: tableOf(
    nameField,
    assetRuleField,
    limits.expiringAssets,
    '{ "points": { "expires": { "years": 1 } } }',
  ).optional(),
  /** Another program, whose balances this one uses for every asset but `freezes`. */
  wallet: nameField.optional(),
}).superRefine(
  (rules, context) => {
    for (const [path, ...fault] of conflictsIn(rules)) context.addIssue(zodIssue(fault, path));
  },
  // The parts can be compared only once each of them is valid.
  { when: ({ issues }) => issues.length === 0 },
);
export interface ProgramRules extends z.infer<typeof programRulesField> {}

const ruleDefaults = { dayStart: '00:00', lateHours: 48, maxFreezes: 2, weekStart: 'monday' } as const;

export function parseProgramRules(value: unknown): ProgramRules {
  return toStoredRules(parse(programRulesField, value, 'rules'));
}

/** Finishes checking rules that `programRulesField` has passed, and gives them in the form in which they are stored. */
export function toStoredRules(rules: ProgramRules): ProgramRules {
  if (rules.timeZone) rules.timeZone = parseZone(rules.timeZone, 'rules.timeZone');
  return JSON.parse(JSON.stringify(rules));
}

/** The rules with their defaults spelt out, so that two ways to say the same thing are deeply equal. */
export function withDefaults(
  rules: ProgramRules,
): ProgramRules &
  Required<
    Pick<ProgramRules, keyof typeof ruleDefaults | 'rewards' | 'boosts' | 'tasks' | 'items' | 'pools' | 'assets'>
  > {
  return {
    ...ruleDefaults,
    boosts: [],
    boards: [],
    places: false,
    pools: {},
    assets: {},
    ...rules,
    rest: normalizedRest(rules.rest),
    makeUp: rules.makeUp && { cost: {}, beforeFirstDay: false, ...rules.makeUp },
    tasks: (rules.tasks ?? []).map((task) => ({ per: 'total', every: 1, ...task })),
    items: (rules.items ?? []).map((item) => ({ give: {}, stock: {}, ...item })),
    rewards: (rules.rewards ?? []).map((rule) => (rule.steps ? { ...rule, after: afterOf(rule) } : rule)),
  };
}

/** The program of a new database. */
export const dailyRules: ProgramRules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
