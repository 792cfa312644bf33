// A program's rules in the form that the rule functions read: numbers instead of text, every default filled in.

import type { Amounts } from '../../input/fields.js';
import { type EpochDay, HOUR_MS, MINUTE_MS, readDay } from '../../time/days.js';
import { assetsOf, type Count, type ProgramRules, type RewardRule, withDefaults } from './written.js';

/** What decides which day an instant belongs to. */
export interface Clock {
  timeZone: string;
  dayStartMs: number;
}

/** A change of a program's zone or start of day that may have moved someone's today forward. */
export interface ClockChange {
  atMs: number;
  before: Clock;
  after: Clock;
}

export interface Rules extends Clock {
  /** Oldest first. */
  clockChanges: readonly ClockChange[];
  /** Infinite where the program has no such bound. */
  starts: EpochDay;
  ends: EpochDay;
  lateMs: number;
  maxFreezes: number;
  makeUp: { windowDays: number; perMonth: number | null; cost: Amounts; beforeFirstDay: boolean } | null;
  rewards: Earning[];
}

export interface Earning {
  id: string;
  /** The counter of `dates` is a day itself, while that day counts. */
  count: Count | 'dates';
  /** In the order of asset names: how much of the asset one counter has earned at a value. */
  assets: { asset: string; earnedAt: (counter: number) => number }[];
  cycle: { steps: Amounts[]; restarts: boolean } | null;
}

export function isRunning(rules: Rules, day: EpochDay): boolean {
  return day >= rules.starts && day <= rules.ends;
}

function amountOf(amounts: Amounts | undefined, asset: string): number {
  return amounts && Object.hasOwn(amounts, asset) ? (amounts[asset] ?? 0) : 0;
}

function earnedBySteps(amounts: number[], after: RewardRule['after']): (counter: number) => number {
  let round = 0;
  const sums = [0, ...amounts.map((amount) => (round += amount))];
  const { length } = amounts;
  if (after === 'restart') return (counter) => Math.floor(counter / length) * round + (sums[counter % length] ?? 0);
  const beyond = after === 'stop' ? 0 : (amounts.at(-1) ?? 0);
  return (counter) => sums[counter] ?? round + (counter - length) * beyond;
}

function earnedBy(rule: RewardRule, asset: string): (counter: number) => number {
  const { steps, every, give, milestones, dates = {} } = rule;
  if (steps) {
    const amounts = steps.map((step) => amountOf(step, asset));
    return earnedBySteps(amounts, rule.after);
  }
  if (every) {
    const amount = amountOf(give, asset);
    return (counter) => Math.floor(counter / every) * amount;
  }
  if (milestones) {
    const prizes = Object.entries(milestones).map(([at, amounts]) => ({ at: +at, amount: amountOf(amounts, asset) }));
    return (counter) => prizes.reduce((sum, { at, amount }) => (at <= counter ? sum + amount : sum), 0);
  }
  const byDay = new Map(Object.entries(dates).map(([date, amounts]) => [readDay(date), amountOf(amounts, asset)]));
  return (day) => byDay.get(day) ?? 0;
}

function compileEarning(rule: RewardRule): Earning {
  return {
    id: rule.id,
    count: rule.count ?? 'dates',
    assets: assetsOf(rule).map((asset) => ({ asset, earnedAt: earnedBy(rule, asset) })),
    // Every status shares these steps, so no caller may change them.
    cycle: rule.steps ? { steps: freezeAll(structuredClone(rule.steps)), restarts: rule.after === 'restart' } : null,
  };
}

function freezeAll(steps: Amounts[]): Amounts[] {
  for (const step of steps) Object.freeze(step);
  Object.freeze(steps);
  return steps;
}

export function compileRules(
  written: ProgramRules,
  databaseZone: string,
  clockChanges: readonly ClockChange[] = [],
): Rules {
  const { timeZone, dayStart, starts, ends, lateHours, maxFreezes, makeUp, rewards } = withDefaults(written);
  return {
    timeZone: timeZone ?? databaseZone,
    dayStartMs: +dayStart.slice(0, 2) * HOUR_MS + +dayStart.slice(3) * MINUTE_MS,
    clockChanges,
    starts: readDay(starts ?? '') ?? Number.NEGATIVE_INFINITY,
    ends: readDay(ends ?? '') ?? Number.POSITIVE_INFINITY,
    lateMs: lateHours * HOUR_MS,
    maxFreezes,
    makeUp: makeUp
      ? {
          windowDays: makeUp.windowDays,
          perMonth: makeUp.perMonth ?? null,
          cost: makeUp.cost ?? {},
          beforeFirstDay: makeUp.beforeFirstDay ?? false,
        }
      : null,
    rewards: rewards.map(compileEarning),
  };
}
