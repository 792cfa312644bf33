// A reward rule: how it is checked when it is saved, and the form in which writes and statuses use it.

import type { z } from 'zod';
import { type Amounts, type Fault, nameField, oneOf, strict, zodIssue } from '../../input/fields.js';
import type { Counting } from './counts/counting.js';
import { COUNTS, type Count } from './counts/table.js';
import type { RewardRule } from './reward-rule.js';
import { afterOf } from './ways/steps.js';
import { WAYS, waysOf } from './ways/table.js';
import type { Way } from './ways/way.js';
import { compileWindow, dateRangeProblem, type Window, windowFields } from './window.js';

export interface Earning {
  id: string;
  counting: Counting;
  window: Window | null;
  /** In the order of asset names: how much of the asset one counter has earned at a value. */
  assets: { asset: string; earnedAt: (counter: number) => number }[];
  /** For a rule with `steps`, which a status shows as a row of boxes. */
  cycle: { steps: Amounts[]; restarts: boolean } | null;
}

function wayOf(rule: RewardRule): Way {
  return WAYS[waysOf(rule)[0] as keyof typeof WAYS];
}

/** The assets that a valid rule can pay, in the order of their names. */
export function assetsOf(rule: RewardRule): string[] {
  return [...new Set(wayOf(rule).amountsOf(rule).flatMap(Object.keys))].sort();
}

function ruleProblem(rule: RewardRule): Fault | null {
  const [names, [way, another]] = [Object.keys(WAYS), waysOf(rule)];
  if (!way || another) return [`must have exactly one of ${names.slice(0, -1).join(', ')} and ${names.at(-1)}.`];
  if (WAYS[way].counting && rule.count) return [`has ${way}, which count nothing. Remove count.`];
  if (!WAYS[way].counting && !rule.count) return [`needs count to go with ${way}, such as "streak" or "total".`];
  if (rule.after && !rule.steps) return ['has after, which goes with steps only. Remove it.'];
  const outside = Object.keys(rule.dates ?? {}).find((date) => date < (rule.from ?? date) || date > (rule.to ?? date));
  if (outside)
    return [
      `has the date ${outside} outside from and to, where it would never pay. Remove one or the other.`,
      { code: 'date_outside_rule', date: outside },
    ];
  return !rule.every === !rule.give ? dateRangeProblem(rule) : ['must have every and give together.'];
}

export const rewardRuleField = strict({
  id: nameField,
  count: oneOf(Object.keys(COUNTS) as [Count, ...Count[]]).optional(),
  ...(Object.assign({}, ...Object.values(WAYS).map(({ fields }) => fields)) as object),
  ...windowFields,
}).superRefine((rule, context) => {
  const problem = ruleProblem(rule);
  if (problem) context.addIssue(zodIssue(problem));
}) as z.ZodType<RewardRule>;

/** Every status shares the steps, so no caller may change them. */
function frozenCopyOf(steps: Amounts[]): Amounts[] {
  return Object.freeze(steps.map((step) => Object.freeze({ ...step }))) as Amounts[];
}

export function compileEarning(rule: RewardRule): Earning {
  const way = wayOf(rule);
  const earnedAtOf = (asset: string): ((counter: number) => number) =>
    way.earnedBy(rule, (amounts) => (amounts && Object.hasOwn(amounts, asset) ? (amounts[asset] ?? 0) : 0));
  return {
    id: rule.id,
    counting: way.counting ?? COUNTS[rule.count as Count],
    window: compileWindow(rule),
    assets: assetsOf(rule).map((asset) => ({ asset, earnedAt: earnedAtOf(asset) })),
    cycle: rule.steps
      ? {
          steps: frozenCopyOf(rule.steps),
          restarts: afterOf(rule) === 'restart',
        }
      : null,
  };
}
