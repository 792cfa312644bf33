// What a history earns. A history is an object of marks by day, and `program` knows the rest days and the weeks.
import { addDays, daysFrom, isWithin } from './dates.js';
import { reach } from './reached.js';

export const counts = (mark) => mark === 'checked' || mark === 'made_up';
export const countingIn = (marks, days = Object.keys(marks).sort()) => days.filter((day) => counts(marks[day]));
export const within = (marks, range) =>
  Object.fromEntries(Object.entries(marks).filter(([day]) => isWithin(day, range)));

/** The days in a row around `day` that are marked or for rest. Undefined if it is neither. */
export function runAround(program, marks, day) {
  const holds = (one) => marks[one] || program.isRest(one);
  if (!holds(day)) return undefined;
  let [from, to] = [day, day];
  while (holds(addDays(from, -1))) from = addDays(from, -1);
  while (holds(addDays(to, 1))) to = addDays(to, 1);
  return daysFrom(from, to);
}

/** Each run as its marked days. */
export function runsIn(program, marks) {
  const runs = [];
  for (const day of Object.keys(marks).sort())
    if (!(runs.at(-1)?.at(-1) >= day)) runs.push(runAround(program, marks, day).filter((one) => marks[one]));
  return runs;
}

export const daysOfWeek = (week) => daysFrom(week, addDays(week, 6));

/** Each run of weeks: the weeks in it, and how many of them are met. */
export function weekRunsIn(program, marks) {
  const runs = [];
  for (const week of new Set(
    Object.keys(marks)
      .sort()
      .map((day) => program.weekOf(day)),
  )) {
    const [goal, days] = [program.goalOfWeek(week), daysOfWeek(week)];
    const isMet = countingIn(marks, days).length >= goal;
    const isHeld = days.filter((day) => marks[day]).length >= goal;
    if (!isMet && !isHeld) continue;
    if (!runs.at(-1)?.weeks.includes(addDays(week, -7))) runs.push({ weeks: [], met: 0 });
    runs.at(-1).weeks.push(week);
    if (isMet) runs.at(-1).met++;
  }
  return runs;
}

function sizesBy(days, keyOf) {
  const sizes = {};
  for (const key of days.map(keyOf)) sizes[key] = (sizes[key] ?? 0) + 1;
  return Object.values(sizes);
}

export function countersIn(program, marks, count) {
  const runs = () => runsIn(program, marks).map((run) => countingIn(marks, run));
  const monthOf = (day) => day.slice(0, 7);
  if (count === 'streak') return runs().map((run) => run.length);
  if (count === 'month_streak') return runs().flatMap((run) => sizesBy(run, monthOf));
  if (count === 'longest') return [Math.max(0, ...runs().map((run) => run.length))];
  if (count === 'week_streak') return weekRunsIn(program, marks).map(({ met }) => met);
  return sizesBy(countingIn(marks), { total: () => '', month: monthOf, week: (day) => program.weekOf(day) }[count]);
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

function earnedBy(program, rule, history) {
  const [firstDay] = countingIn(history);
  const marks = firstDay ? within(history, windowOf(rule, firstDay)) : {};
  const prizes = rule.dates
    ? countingIn(marks).map((day) => rule.dates[day])
    : countersIn(program, marks, rule.count).flatMap((counter) =>
        Array.from({ length: counter }, (_, index) => prizeAt(rule, index + 1)),
      );
  const earned = {};
  for (const [asset, amount] of prizes.flatMap((prize) => Object.entries(prize || {})))
    earned[asset] = (earned[asset] ?? 0) + amount;
  return earned;
}

/** What one history earns more than another, in the order of the rules and then by asset. */
export function differences(program, { rewards }, before, after) {
  return rewards.flatMap((rule) => {
    const [was, is] = [earnedBy(program, rule, before), earnedBy(program, rule, after)];
    return Object.keys({ ...was, ...is })
      .sort()
      .map((asset) => ({ rule: rule.id, asset, amount: (is[asset] ?? 0) - (was[asset] ?? 0) }))
      .filter(({ amount }) => amount !== 0);
  });
}

/** What boosts add to a write that `paid` this. A check-in would have paid `onTime` with no later day marked. */
export function boosted(program, boosts, paid, onTime) {
  const assets = [...new Set(paid.map(({ asset }) => asset))].sort();
  return boosts.flatMap((boost) =>
    assets
      .filter((asset) => boost.assets?.includes(asset) ?? program.isBoostedByDefault(asset))
      .map((asset) => {
        const covered = (payments) =>
          payments
            .filter((one) => one.asset === asset && (boost.rules?.includes(one.rule) ?? true))
            .reduce((sum, { amount }) => sum + amount, 0);
        const base = Math.min(covered(paid), covered(onTime));
        reach('boost of a level', base > 0 && boost.level !== undefined);
        return { rule: boost.id, asset, amount: Math.floor((base * Math.round(boost.times * 100 - 100)) / 100) };
      })
      .filter(({ amount }) => amount > 0),
  );
}
