import { z } from 'zod';
import { dayText, flag, object, text, whole } from '../input/shapes.js';
import { changeShape, ownEntryShape, statusShape } from '../rules/results.js';
import { MARKS } from '../rules/streaks/marks.js';

export const userStateShape = statusShape.pick({ hidden: true, blocked: true });
export interface UserState extends z.infer<typeof userStateShape> {}

const mergedProgramShape = statusShape.pick({ totalDays: true, streak: true, balances: true, overpaid: true }).extend({
  program: text,
  /** Those of the account's entry. What was paid or taken back has a `rule`. */
  changes: z.array(changeShape),
});
/** What a merge did to the account in one program, and what the account has there afterwards. */
export interface MergedProgram extends z.infer<typeof mergedProgramShape> {}

export const mergeResultShape = userStateShape.extend({
  /** False if the guest had nothing to bring. */
  merged: flag,
  programs: z.array(mergedProgramShape),
});
/** `hidden` and `blocked` are the account's, after the merge. */
export interface MergeResult extends z.infer<typeof mergeResultShape> {}

export const userExportShape = object({
  user: text,
  programs: z.array(
    object({
      program: text,
      status: statusShape,
      days: z.array(object({ day: dayText, mark: z.enum(MARKS) })),
      /** By task, each period in which they did it, oldest first. `until` is its last day, or null if it has no end. */
      tasks: z.array(object({ task: text, until: dayText.nullable(), done: whole, paid: whole })),
      /** How many of each item they have bought and not returned. */
      purchases: z.array(object({ item: text, quantity: whole })),
      /** How often they have won each prize, and how many draws count towards its guarantee. */
      prizes: z.array(object({ pool: text, prize: text, won: whole, drawsTowardsGuarantee: whole })),
      /** On boards of amounts, and their latest places. `until` is the period's last day, or null if it has no end. */
      scores: z.array(object({ board: text, until: dayText.nullable(), score: whole })),
      ledger: z.array(ownEntryShape),
    }),
  ),
  events: z.array(object({ event: text, days: z.array(dayText) })),
  tags: z.array(text),
});
/** What is stored about one user, without what is the staff's. */
export interface UserExport extends z.infer<typeof userExportShape> {}
