// What reads show of a modelled user.
import { addDays, isWithin } from './dates.js';
import { countersIn, counts, daysOfWeek, runsIn, weekRunsIn, windowOf } from './earnings.js';
import { failedMakeUp } from './make-ups.js';
import { tasksOf } from './tasks.js';

const settled = (user, now) => user.copy(now).settleAt(now);

function streakOf(view, today) {
  const { ends } = view.rules;
  const run = today > ends ? view.runHolding(ends) : (view.runHolding(today) ?? view.runHolding(addDays(today, -1)));
  return view.counting(run ?? []).length;
}

function weekStreakOf({ program, rules, state }, today) {
  const week = program.weekOf([today, rules.ends].sort()[0]);
  const reaches = ({ weeks }) => weeks.includes(week) || weeks.includes(addDays(week, -7));
  return weekRunsIn(program, state.marks).find(reaches)?.met ?? 0;
}

function weekStatusOf(view, today) {
  const { program } = view;
  const goal = program.goalOfWeek(program.weekOf(today));
  if (!goal) return null;
  return {
    goal,
    done: view.counting(daysOfWeek(program.weekOf(today))).length,
    streak: weekStreakOf(view, today),
    longest: Math.max(0, ...countersIn(program, view.state.marks, 'week_streak')),
  };
}

function levelOf(at, balance) {
  const lowestFirst = Object.keys(at).sort((a, b) => at[a] - at[b]);
  const next = lowestFirst.find((id) => at[id] > balance);
  return {
    id: lowestFirst.findLast((id) => at[id] <= balance) ?? null,
    next: next ? { id: next, missing: at[next] - balance } : null,
  };
}

export function statusOf(user, now) {
  const [view, today] = [settled(user, now), user.today(now)];
  const { program, person, rules, state, wallet } = view;
  const days = view.counting();
  const checkedInToday = counts(state.marks[today]);
  const nextDay = checkedInToday ? addDays(today, 1) : today;
  const next = view.copy(now).settle(addDays(nextDay, -1));
  if (next.isRunning(nextDay) && !counts(next.state.marks[nextDay]))
    next.payFor([nextDay], () => next.fill(nextDay, 'checked'), { isCheckIn: true });
  const debts = Object.entries({ ...wallet.debts, ...state.debts });
  return {
    user: person.name,
    today,
    timeZone: state.zone ?? rules.timeZone,
    checkedInToday,
    place: (rules.places && state.places[today]) || null,
    streak: streakOf(view, today),
    longestStreak: countersIn(program, state.marks, 'longest')[0],
    totalDays: days.length,
    monthDays: days.filter((day) => day.startsWith(today.slice(0, 7))).length,
    lastDay: days.at(-1) ?? null,
    balances: { ...wallet.balances(), ...(state.freezes > 0 && { freezes: state.freezes }) },
    expiring: wallet.expiring(),
    overpaid: Object.entries({
      ...state.overpaid,
      ...Object.fromEntries(debts.map(([asset, amount]) => [` ${asset}`, amount])),
    })
      .filter(([, amount]) => amount !== 0)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, amount]) => ({ rule: key.split(' ')[0] || null, asset: key.split(' ')[1], amount })),
    cycles: rules.rewards.flatMap((rule) => {
      const window = windowOf(rule, days[0] ?? [today, rules.starts].sort()[1]);
      return rule.steps && isWithin(today, window) ? { rule: rule.id, until: window.to } : [];
    }),
    nextRewards: next.paid,
    goal: rules.goal
      ? { amount: state.goal ?? rules.goal.amount, unit: rules.goal.unit ?? null, done: state.progress[today] ?? 0 }
      : null,
    week: weekStatusOf(view, today),
    tasks: tasksOf(view, today),
    level: rules.levels ? levelOf(rules.levels.at, view.balance(rules.levels.asset)) : null,
    guarantees: Object.keys(rules.pools).flatMap((pool) => view.guaranteeIn(pool) ?? []),
    hidden: person.hidden || person.blocked,
    blocked: person.blocked,
  };
}

export function calendarOf(user, now, days) {
  const [view, today] = [settled(user, now), user.today(now)];
  const unmarked = (day) => {
    if (!view.isRunning(day)) return 'off';
    if (view.program.isRest(day)) return 'rest';
    if (day === today) return 'open';
    return day < today ? 'missed' : 'future';
  };
  return days.map((day) => ({
    day,
    mark: view.state.marks[day] ?? unmarked(day),
    canMakeUp: !failedMakeUp(view, day),
  }));
}

export function historyOf(user, now) {
  const view = settled(user, now);
  const days = view.counting();
  const excused = Object.entries(view.state.marks).filter(
    ([day, mark]) => mark === 'excused' && day >= user.today(now),
  );
  return {
    excusedThrough: excused
      .map(([day]) => day)
      .sort()
      .at(-1),
    count: days.length,
    firstDay: days[0] ?? null,
    lastDay: days.at(-1) ?? null,
    runs: runsIn(view.program, view.state.marks)
      .map((run) => ({ from: run[0], to: run.at(-1), length: view.counting(run).length }))
      .filter(({ length }) => length > 0),
  };
}

/** By board. */
export function scoresOf(user, now) {
  const [view, today] = [settled(user, now), user.today(now)];
  const { program } = view;
  const programDay = program.today(now);
  return {
    streak: streakOf(view, today),
    longest: countersIn(program, view.state.marks, 'longest')[0],
    total: view.counting().length,
    month: view.counting().filter((day) => day.startsWith(programDay.slice(0, 7))).length,
    week: view.counting(daysOfWeek(program.weekOf(programDay))).length,
    week_streak: weekStreakOf(view, today),
  };
}

/** `scored` has a `user` and a `score` for each, in the order in which they were first seen. */
export function boardOf(scored) {
  const entries = scored
    .filter(({ score }) => score > 0)
    .map((one) => ({ ...one, rank: 1 + scored.filter(({ score }) => score > one.score).length }))
    .sort((a, b) => a.rank - b.rank);
  return { total: entries.length, entries };
}

/** Like `boardOf`, where each score is a place. */
export function placesOf(scored) {
  const entries = scored.filter(({ score }) => score > 0).map((one) => ({ ...one, rank: one.score }));
  return { total: entries.length, entries: entries.sort((a, b) => a.rank - b.rank) };
}

/** Grows a page from the user's entry: one place after it and one before it in turn, while there are any. */
export function pageAround(entries, user, limit) {
  const own = entries.findIndex((entry) => entry.user === user);
  if (own < 0) return [];
  const distanceOf = (entry) => Math.abs(entries.indexOf(entry) - own - 0.25);
  const nearest = entries.toSorted((a, b) => distanceOf(a) - distanceOf(b)).slice(0, limit);
  return entries.filter((entry) => nearest.includes(entry));
}
