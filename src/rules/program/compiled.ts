// A program's rules in the form that the rule functions read: numbers instead of text, every default filled in.

import { type EpochDay, HOUR_MS, MINUTE_MS, NO_END, NO_START, readDay } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import type { GoalRule } from '../goals/goal-rule.js';
import { compilePool, type Pool } from '../pools/pool-rule.js';
import { type Boost, compileBoost } from '../rewards/boost-rule.js';
import { type CompiledReward, compileReward } from '../rewards/compiled-reward.js';
import { Schedule, type ScheduleHistory } from '../streaks/schedule.js';
import { compileExpiry, type Expiry } from '../wallets/expiry-rule.js';
import { type MakeUpRules, type ProgramRules, withDefaults } from './written.js';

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
  makeUp: (MakeUpRules & Required<Pick<MakeUpRules, 'cost'>>) | null;
  goal: GoalRule | null;
  schedule: Schedule;
  rewards: CompiledReward[];
  boosts: Boost[];
  /** The tags that the boosts name. */
  boostTags: string[];
  pools: ReadonlyMap<string, Pool>;
  /** By asset. With a `wallet`, it is the owner's. */
  expiry: ReadonlyMap<string, Expiry>;
  /** The clock of the wallet's owner. Null without a `wallet`. */
  walletClock: Clock | null;
}

export function isRunning(rules: Rules, day: EpochDay): boolean {
  return day >= rules.starts && day <= rules.ends;
}

/** What a saved program's rules depend on, apart from what is written in them. */
interface SavedContext {
  clockChanges?: readonly ClockChange[];
  history?: ScheduleHistory;
  /** The rules of the program that `wallet` names. */
  owner?: Rules;
}

export function compileRules(
  written: ProgramRules,
  databaseZone: string,
  { clockChanges = [], history, owner }: SavedContext = {},
): Rules {
  const { timeZone, dayStart, starts, ends, lateHours, maxFreezes, makeUp, rewards, boosts, pools, assets } =
    withDefaults(written);
  const expiring = Object.entries(assets).flatMap(([asset, { expires }]) =>
    expires ? [[asset, compileExpiry(expires)] as const] : [],
  );
  return {
    timeZone: timeZone ?? databaseZone,
    dayStartMs: +dayStart.slice(0, 2) * HOUR_MS + +dayStart.slice(3) * MINUTE_MS,
    clockChanges,
    starts: readDay(starts ?? '') ?? NO_START,
    ends: readDay(ends ?? '') ?? NO_END,
    lateMs: lateHours * HOUR_MS,
    maxFreezes,
    makeUp: makeUp ? { ...makeUp, cost: makeUp.cost ?? {} } : null,
    goal: written.goal ?? null,
    schedule: Schedule.of(written, history),
    rewards: rewards.map(compileReward),
    boosts: boosts.map((boost) => compileBoost(boost, (asset) => asset !== FREEZES && !Object.hasOwn(pools, asset))),
    boostTags: [...new Set(boosts.flatMap(({ tag }) => tag ?? []))],
    pools: new Map(Object.entries(pools).map(([name, pool]) => [name, compilePool(name, pool)])),
    expiry: owner?.expiry ?? new Map(expiring),
    walletClock: owner ?? null,
  };
}
