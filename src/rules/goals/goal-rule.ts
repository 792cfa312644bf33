// A daily goal as people write it.
import type { z } from 'zod';
import { lineField, strict, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';

export const progressField = wholeNumber(1, limits.amount);

export const goalRuleField = strict({
  amount: progressField,
  /** What is counted, to show beside the amount: XP, minutes, steps. */
  unit: lineField(limits.unitCharacters).optional(),
});

/** A day counts once `progress` has reached this much. */
export interface GoalRule extends z.infer<typeof goalRuleField> {}
