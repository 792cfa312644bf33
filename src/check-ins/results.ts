// The shapes in which Daybit answers about programs.

import { z } from 'zod';
import { dayText, instantText, named, object, text, whole } from '../input/shapes.js';
import { neverPaysShape } from '../rules/program/never-pays.js';
import { type ProgramRules, programRulesField } from '../rules/program/written.js';
import { rewardShape } from '../rules/results.js';

export const rulesShape: z.ZodType<ProgramRules> = named('ProgramRules', programRulesField);

export const programShape = named(
  'Program',
  object({
    id: text,
    /** Rises with each change of the rules. It starts at 1, or after the last version of a deleted program of that name. */
    version: whole,
    rules: rulesShape,
    updatedAt: instantText,
  }),
);
export interface ProgramInfo extends z.infer<typeof programShape> {}

export const programVersionShape = programShape.omit({ id: true }).extend({ actor: text.nullable() });
export interface ProgramVersion extends z.infer<typeof programVersionShape> {}

export const savedProgramShape = programShape.extend({
  /** Only after a dry run. */
  neverPays: z.array(neverPaysShape).optional().describe('Only after a dry run: what these rules can never pay.'),
  /** Only after a dry run: the tasks whose counts would start again, and the boards that would start empty. */
  restarts: z
    .array(object({ kind: z.enum(['task', 'board']), id: text }))
    .optional()
    .describe('Only after a dry run: the tasks whose counts would start again, and the boards that would start empty.'),
});
export interface SavedProgram extends z.infer<typeof savedProgramShape> {}

export const previewDayShape = object({
  day: dayText,
  rewards: z.array(rewardShape),
  neverPays: z
    .array(neverPaysShape)
    .optional()
    .describe('On the first day, if there is any: what these rules can never pay, on this day or another.'),
});
export interface PreviewDay extends z.infer<typeof previewDayShape> {}
