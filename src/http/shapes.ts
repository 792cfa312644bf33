// The shapes of answers, for the OpenAPI document and its tests. `satisfies` ties each to the library's type.
import { z } from 'zod';
import { abilityField, roleField } from '../access/options.js';
import type * as Library from '../index.js';
import { dayField, monthField, nameField, periodField, userField } from '../input/fields.js';
import { programRulesField } from '../rules/program/written.js';
import { MARKS } from '../rules/streaks/marks.js';
import { eventTypeField } from '../webhooks/webhooks.js';
import { issueShape, type Problem, type ProblemCode, STATUS_OF } from './problems.js';

/** The shapes that have a name in the OpenAPI document. */
export const components = new Map<string, z.ZodType>();

export function named<Shape extends z.ZodType>(name: string, shape: Shape): Shape {
  components.set(name, shape);
  return shape;
}

export const text = z.string();
export const whole = z.int();
export const instant = z.string().meta({ format: 'date-time' });
const flag = z.boolean();
const day = dayField;
const amounts = z.record(text, whole).meta({ example: { points: 10 } });

named('UserId', userField);
export const rules = named('ProgramRules', programRulesField);

export const problem = named(
  'Problem',
  z.object({
    type: z.literal('about:blank'),
    title: text,
    status: whole,
    code: z.enum(Object.keys(STATUS_OF) as ProblemCode[]),
    detail: text.describe('The cause and the cure.'),
    issues: z.array(issueShape),
  }) satisfies z.ZodType<Problem>,
);

const prize = { pool: text.optional(), prize: text.optional() };
export const reward = named('Reward', z.object({ rule: text, asset: text, amount: whole, ...prize }));
export const change = z.object({ asset: text, amount: whole, rule: text.optional(), ...prize });
const debt = named(
  'Debt',
  z.object({
    rule: text.nullable().describe('With null, any credit of the asset repays it.'),
    asset: text,
    amount: whole,
  }),
);

const entryKind = eventTypeField.exclude(['streak_lost', 'erase']);

export const entry = named(
  'LedgerEntry',
  z.object({
    id: text,
    at: instant,
    day: day.optional(),
    from: day.optional(),
    to: day.optional(),
    goal: whole.nullable().optional(),
    note: text.optional(),
    privateNote: text.optional().describe('Not shown to a user token.'),
    key: text.optional().describe('The idempotency key of a grant or a spend. Not shown to a user token.'),
    actor: text.optional().describe('Not shown to a user token.'),
    kind: z.enum([...entryKind.options, 'carried_forward']),
    changes: z.array(change),
    withheld: z.array(debt).optional(),
    repaid: amounts
      .optional()
      .describe('The part of the credits that repaid a debt. It is among `changes` as a debit.'),
  }) satisfies z.ZodType<Library.LedgerEntry>,
);

export const status = named(
  'Status',
  z.object({
    user: text,
    today: day,
    timeZone: text,
    nextDayAt: instant,
    checkedInToday: flag,
    streak: whole,
    longestStreak: whole,
    totalDays: whole,
    monthDays: whole,
    lastDay: day.nullable(),
    balances: amounts,
    expiring: z.array(z.object({ asset: text, amount: whole, lastDay: day })),
    overpaid: z.array(debt),
    nextRewards: z.array(reward),
    cycles: z.array(z.object({ rule: text, steps: z.array(amounts), done: whole, until: day.optional() })),
    makeUp: z.object({ cost: amounts, left: whole.nullable() }).nullable(),
    goal: z.object({ amount: whole, unit: text.nullable(), done: whole }).nullable(),
    week: z.object({ goal: whole, done: whole, streak: whole, longest: whole }).nullable(),
    hidden: flag,
    blocked: flag,
  }) satisfies z.ZodType<Library.Status>,
);

export const writeResult = named(
  'WriteResult',
  z.object({
    outcome: z.enum(['recorded', 'duplicate', 'refused']),
    reason: z
      .enum([
        'too_late',
        'in_future',
        'not_running',
        'make_up_off',
        'not_past',
        'too_old',
        'before_first_day',
        'monthly_limit',
        'price_changed',
        'insufficient_balance',
        'not_marked',
        'too_often',
        'at_limit',
        'sold_out',
        'goal_not_met',
        'erased',
        'blocked',
      ])
      .optional(),
    replayed: flag,
    day: day.optional(),
    rewards: z.array(reward),
    cost: amounts.optional(),
    entry: entry.nullable(),
    status,
  }) satisfies z.ZodType<Library.WriteResult>,
);

export const queued = named('Queued', z.object({ acceptedAt: instant }) satisfies z.ZodType<Library.Queued>);

export const calendar = z.object({
  month: monthField,
  count: whole,
  days: z.array(
    z.object({ day, mark: z.enum([...MARKS, 'rest', 'off', 'missed', 'open', 'future']), canMakeUp: flag }),
  ),
}) satisfies z.ZodType<Library.Calendar>;

export const history = z.object({
  count: whole,
  firstDay: day.nullable(),
  lastDay: day.nullable(),
  runs: z.array(z.object({ from: day, to: day, length: whole })),
}) satisfies z.ZodType<Library.History>;

export const nextCursor = text.nullable().describe('Null on the last page.');
export const ledgerPage = z.object({ entries: z.array(entry), nextCursor }) satisfies z.ZodType<Library.LedgerPage>;

const rank = z.object({ rank: whole, score: whole });
export const userRank = rank.extend({ total: whole, ahead: whole }) satisfies z.ZodType<Library.UserRank>;
export const leaderboard = z.object({
  total: whole,
  entries: z.array(rank.extend({ user: text })),
}) satisfies z.ZodType<Library.Leaderboard>;

export const program = named(
  'Program',
  z.object({ id: text, version: whole, rules, updatedAt: instant }) satisfies z.ZodType<Library.ProgramInfo>,
);

export const userExport = z.object({
  user: text,
  programs: z.array(
    z.object({
      program: text,
      status,
      days: z.array(z.object({ day, mark: z.enum(MARKS) })),
      ledger: z.array(entry.omit({ privateNote: true, actor: true, key: true })),
    }),
  ),
  events: z.array(z.object({ event: text, days: z.array(day) })),
  tags: z.array(text),
}) satisfies z.ZodType<Library.UserExport>;

export const ledgerEvent = named(
  'LedgerEvent',
  z.object({
    type: entryKind,
    timestamp: instant,
    data: z.object({ program: text, user: text, entry, streak: whole }),
  }) satisfies z.ZodType<Library.LedgerEvent>,
);

export const streakLostEvent = named(
  'StreakLostEvent',
  z.object({
    id: text,
    type: z.literal('streak_lost'),
    timestamp: instant,
    data: z.object({ program: text, user: text, length: whole, lastDay: day }),
  }) satisfies z.ZodType<Library.StreakLostEvent>,
);

export const eraseEvent = named(
  'EraseEvent',
  z.object({
    id: text,
    type: z.literal('erase'),
    timestamp: instant,
    data: z.object({ user: text }),
  }) satisfies z.ZodType<Library.EraseEvent>,
);

export const key = z.object({
  id: text,
  role: roleField,
  label: text,
  createdAt: instant,
  programs: z.array(text).nullable().describe('Null for every program.'),
  expiresAt: instant.nullable(),
});

export const caller = z.union([
  key.omit({ createdAt: true }).extend({ kind: z.literal('key') }),
  z.object({
    kind: z.literal('token'),
    id: text,
    user: text,
    can: z.array(abilityField),
    programs: z.array(text),
    rooms: z.array(text),
    expiresAt: instant,
  }),
]);

const span = { from: day.optional(), to: day.optional(), on: periodField.optional() };
const segment: z.ZodType = named(
  'Segment',
  z
    .lazy(() =>
      z.union([
        z.strictObject({ active: nameField, ...span, atLeast: whole.optional() }),
        z.strictObject({ firstSeen: nameField, ...span }),
        z.strictObject({ tag: nameField }),
        z.strictObject({ online: nameField }),
        z.strictObject({ and: z.array(segment) }),
        z.strictObject({ or: z.array(segment) }),
        z.strictObject({ xor: z.array(segment) }),
        z.strictObject({ not: segment }),
      ]),
    )
    .meta({
      description: 'A set of users. `active` and `firstSeen` take `from` and `to`, or `on` a day, week or month.',
      example: { active: 'daily', on: '2026-03' },
    }),
);
