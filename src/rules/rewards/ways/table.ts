// Every way in which a reward rule can pay, under the key that selects it.
import type { RewardRule } from '../reward-rule.js';
import { dates } from './dates.js';
import { every } from './every.js';
import { milestones } from './milestones.js';
import { steps } from './steps.js';
import type { Way } from './way.js';

export const WAYS = { steps, every, milestones, dates } satisfies Partial<Record<keyof RewardRule, Way>>;

/** The keys of the ways that a rule has. A valid rule has one. */
export function waysOf(rule: RewardRule): (keyof typeof WAYS)[] {
  return (Object.keys(WAYS) as (keyof typeof WAYS)[]).filter((key) => rule[key] !== undefined);
}
