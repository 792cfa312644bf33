import { type EpochDay, NO_START } from '../../time/days.js';
import type { Rules } from '../program/compiled.js';
import { differencesOf } from '../rewards/differences.js';
import type { Timeline } from '../streaks/timeline.js';

/**
 * What each later day has earned less of one rule and asset once `day` is cleared, oldest first. Without the first day of
 * seven, the seventh loses its bonus. A loss that a still later day makes good, as when that bonus only moves, is none.
 */
export function laterLosses(
  history: Timeline,
  rules: Rules,
  day: EpochDay,
  { rule, asset }: { rule: string; asset: string },
): [day: EpochDay, amount: number][] {
  const lostThrough = (last: EpochDay): number => {
    const after = history.within({ from: NO_START, to: last });
    const earned = differencesOf(rules, { before: after.with(day, null), after, day });
    return earned.find((one) => one.rule === rule && one.asset === asset)?.amount ?? 0;
  };
  const days = [day, ...history.whole.countingDays.filter((other) => other > day)];
  const lasting = days.map(lostThrough);
  for (let index = days.length - 2; index >= 0; index--)
    lasting[index] = Math.min(lasting[index] as number, lasting[index + 1] as number);
  return days.flatMap((later, index) => {
    const amount = index === 0 ? 0 : (lasting[index] as number) - (lasting[index - 1] as number);
    return amount > 0 ? [[later, amount] as [EpochDay, number]] : [];
  });
}
