// What a history earns. A history is an object of marks by day.
import { addDays } from '../../support/scenario.js';
import { isWithin, mondayOf, weekdayOf } from './dates.js';

export const counts = (mark) => mark === 'checked' || mark === 'made_up';
export const countingIn = (marks, days = Object.keys(marks).sort()) => days.filter((day) => counts(marks[day]));
export const within = (marks, range) =>
  Object.fromEntries(Object.entries(marks).filter(([day]) => isWithin(day, range)));

export function runsIn(marks) {
  const runs = [];
  for (const day of Object.keys(marks).sort()) {
    if (Date.parse(day) - Date.parse(runs.at(-1)?.at(-1)) === 86_400_000) runs.at(-1).push(day);
    else runs.push([day]);
  }
  return runs;
}

const sizesBy = (days, keyOf) =>
  [...new Set(days.map(keyOf))].map((key) => days.filter((day) => keyOf(day) === key).length);

export function countersIn(marks, count) {
  const runs = runsIn(marks).map((run) => countingIn(marks, run));
  const monthOf = (day) => day.slice(0, 7);
  if (count === 'streak') return runs.map((run) => run.length);
  if (count === 'month_streak') return runs.flatMap((run) => sizesBy(run, monthOf));
  if (count === 'longest') return [Math.max(0, ...runs.map((run) => run.length))];
  return sizesBy(countingIn(marks), { total: () => '', month: monthOf, week: mondayOf }[count]);
}

export function windowOf({ from, to, firstDays }, firstDay) {
  if (!firstDays) return { from, to };
  return { from: [from ?? firstDay, firstDay].sort()[1], to: [to, addDays(firstDay, firstDays - 1)].sort()[0] };
}

function prizeAt(rule, n) {
  if (rule.every) return n % rule.every === 0 && rule.give;
  if (rule.milestones) return rule.milestones[n];
  if (n <= rule.steps.length || (rule.after ?? 'restart') === 'restart') return rule.steps[(n - 1) % rule.steps.length];
  return rule.after === 'repeat_last' && rule.steps.at(-1);
}

function earnedBy(rule, history) {
  const [firstDay] = countingIn(history);
  const marks = firstDay ? within(history, windowOf(rule, firstDay)) : {};
  const prizes = rule.dates
    ? countingIn(marks).map((day) => rule.dates[day])
    : countersIn(marks, rule.count).flatMap((counter) =>
        Array.from({ length: counter }, (_, index) => prizeAt(rule, index + 1)),
      );
  const earned = {};
  for (const [asset, amount] of prizes.flatMap((prize) => Object.entries(prize || {})))
    earned[asset] = (earned[asset] ?? 0) + amount;
  return earned;
}

/** What one history earns more than another, in the order of the rules and then by asset. */
export function differences({ rewards }, before, after) {
  return rewards.flatMap((rule) => {
    const [was, is] = [earnedBy(rule, before), earnedBy(rule, after)];
    return Object.keys({ ...was, ...is })
      .sort()
      .map((asset) => ({ rule: rule.id, asset, amount: (is[asset] ?? 0) - (was[asset] ?? 0) }))
      .filter(({ amount }) => amount !== 0);
  });
}

/** What the boosts add to a check-in that `paid` this, and would have paid `onTime` with no later day marked. */
export function boosted({ boosts = [], pools = {} }, day, tags, paid, onTime) {
  const applies = (boost) =>
    isWithin(day, boost) && (boost.weekdays?.includes(weekdayOf(day)) ?? true) && (!boost.tag || tags.has(boost.tag));
  const assets = [...new Set(paid.map(({ asset }) => asset))].sort();
  return boosts.filter(applies).flatMap((boost) =>
    assets
      .filter((asset) => boost.assets?.includes(asset) ?? (asset !== 'freezes' && !pools[asset]))
      .map((asset) => {
        const covered = (payments) =>
          payments
            .filter((one) => one.asset === asset && (boost.rules?.includes(one.rule) ?? true))
            .reduce((sum, { amount }) => sum + amount, 0);
        const base = Math.min(covered(paid), covered(onTime));
        return { rule: boost.id, asset, amount: Math.floor((base * Math.round(boost.times * 100 - 100)) / 100) };
      })
      .filter(({ amount }) => amount > 0),
  );
}
