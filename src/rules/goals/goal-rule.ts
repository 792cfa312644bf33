// A daily goal as people write it.
import { lineField, strict, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';

/** A day counts once `progress` has reached this much. */
export interface GoalRule {
  amount: number;
  /** What is counted, to show beside the amount: XP, minutes, steps. */
  unit?: string;
}

export const progressField = wholeNumber(1, limits.amount);
export const goalRuleField = strict({ amount: progressField, unit: lineField(limits.unitCharacters).optional() });
