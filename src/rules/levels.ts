// A level needs no state of its own: it is the highest whose number the balance of one asset reaches.
import type { z } from 'zod';
import { failingWith, nameField, strict, tableOf, wholeNumber } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';

export const levelsRuleField = strict({
  /** It cannot be a cost or be spent, and a boost covers it only by naming it. */
  asset: nameField,
  /** The balance at which each level begins. */
  at: tableOf(nameField, wholeNumber(0, limits.balance), limits.levels, '{ "silver": 100, "gold": 1000 }').refine(
    (at) => Object.keys(at).length > 0,
    failingWith(() => ['is empty. Give at least one level, as { "silver": 100 }.', { code: 'too_few', min: 1 }]),
  ),
});
export interface LevelsRule extends z.infer<typeof levelsRuleField> {}

export interface Levels {
  asset: string;
  /** Lowest first. */
  steps: { id: string; at: number }[];
}

export function compileLevels({ asset, at }: LevelsRule): Levels {
  const steps = Object.entries(at).map(([id, balance]) => ({ id, at: balance }));
  return { asset, steps: steps.sort((a, b) => a.at - b.at) };
}

/** The balance that decides a user's level. 0 in a program without levels. */
export function levelBalanceOf(
  { balances }: { balances: ReadonlyMap<string, number> },
  { levels }: { levels: Levels | null },
): number {
  return (levels && balances.get(levels.asset)) || 0;
}
