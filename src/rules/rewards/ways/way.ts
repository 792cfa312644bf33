import type { z } from 'zod';
import type { Amounts } from '../../../input/fields.js';
import type { Counting } from '../counts/counting.js';
import type { RewardRule } from '../reward-rule.js';

/** A way in which a reward rule pays. Its functions are given only rules that have its key. */
export interface Way {
  /** The keys that it adds to a rule, as they are checked. */
  fields: z.ZodRawShape;
  /** For a way that watches something of its own, and so takes no `count`. */
  counting?: Counting;
  /** All the amounts that the rule names. */
  amountsOf(rule: RewardRule): Amounts[];
  /**
   * Gives the function that says how much of one asset a counter has earned in all, by the time that it has a value.
   * `amountIn` reads that asset from the rule's amounts.
   */
  earnedBy(rule: RewardRule, amountIn: (amounts: Amounts | undefined) => number): (counter: number) => number;
}
