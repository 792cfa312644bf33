// The shapes of answers, for the OpenAPI document and its tests. `satisfies` ties each to the library's type.

import { z } from 'zod';
import { abilityField, roleField } from '../access/options.js';
import { rulesShape } from '../check-ins/results.js';
import type * as Library from '../index.js';
import { dayField } from '../input/fields.js';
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
