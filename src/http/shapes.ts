// The shapes of answers, for the OpenAPI document and its tests. `satisfies` ties each to the library's type.

import { z } from 'zod';
import { abilityField, roleField } from '../access/options.js';
import { rulesShape } from '../check-ins/results.js';
import type * as Library from '../index.js';
import { dayField, nameField, periodField } from '../input/fields.js';
import { instantText, named, nextCursor, text, whole } from '../input/shapes.js';
import { entryShape } from '../rules/results.js';
import { eventTypeField } from '../webhooks/webhooks.js';
import { issueShape, type Problem, type ProblemCode, STATUS_OF } from './problems.js';

export { named, nextCursor, text, whole };
export const instant = instantText;
export const entry = entryShape;
export const rules = rulesShape;
const day = dayField;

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

const entryKind = eventTypeField.exclude(['streak_lost', 'erase']);

const rank = z.object({ rank: whole, score: whole });
export const userRank = rank.extend({ total: whole, ahead: whole }) satisfies z.ZodType<Library.UserRank>;
export const leaderboard = z.object({
  total: whole,
  entries: z.array(rank.extend({ user: text })),
}) satisfies z.ZodType<Library.Leaderboard>;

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
