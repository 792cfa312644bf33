// A program's rules in the form that the rule functions read: numbers instead of text, every default filled in.

import { unknownAmong } from '../../plumbing/errors.js';
import { type EpochDay, HOUR_MS, MINUTE_MS, NO_END, NO_START, readDay } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import { type AmountBoard, type BoardHistory, boardHistoryAfter } from '../boards/board-rule.js';
import type { GoalRule } from '../goals/goal-rule.js';
import { compileItem, type Item } from '../items/item-rule.js';
import { compileLevels, type Levels } from '../levels.js';
import { compilePool, type Pool } from '../pools/pool-rule.js';
import { type Boost, compileBoost } from '../rewards/boost-rule.js';
import { type CompiledReward, compileReward } from '../rewards/compiled-reward.js';
import { Schedule, type ScheduleHistory } from '../streaks/schedule.js';
import { compileTasks, type Task, type TaskHistory, taskHistoryAfter } from '../tasks/task-rule.js';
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
  /** Both by id, in the order of the rules. */
  tasks: ReadonlyMap<string, Task>;
  items: ReadonlyMap<string, Item>;
  levels: Levels | null;
  boards: readonly AmountBoard[];
  hasPlaces: boolean;
  /** The assets of the levels of all programs that use the same wallet. */
  levelAssets: readonly string[];
  /** By asset. With a `wallet`, it is the owner's. */
  expiry: ReadonlyMap<string, Expiry>;
  /** The clock of the wallet's owner. Null without a `wallet`. */
  walletClock: Clock | null;
}

export function isRunning(rules: Rules, day: EpochDay): boolean {
  return day >= rules.starts && day <= rules.ends;
}

/** A task or an item. It throws `not_found` if there is none. */
export function named<Found>(all: ReadonlyMap<string, Found>, kind: 'task' | 'item', id: string): Found {
  const found = all.get(id);
  if (!found) throw unknownAmong(kind, id, all.keys());
  return found;
}

/** What the earlier versions of a program's rules still decide. Each version stores it as JSON. */
export interface RulesHistory extends ScheduleHistory {
  tasks?: TaskHistory;
  /** The id of every item that the program has ever had. */
  items?: string[];
  boards?: BoardHistory;
}

/** The part of the history that is about tasks and items, once `rules` are saved. */
export function idHistoryAfter(
  history: RulesHistory,
  { tasks = [], items = [] }: ProgramRules,
): Required<Pick<RulesHistory, 'tasks' | 'items'>> {
  return {
    tasks: taskHistoryAfter(history.tasks ?? [], tasks),
    items: [...new Set([...(history.items ?? []), ...items.map(({ id }) => id)])],
  };
}

/** What a saved program's rules depend on, apart from what is written in them. */
interface SavedContext {
  clockChanges?: readonly ClockChange[];
  history?: RulesHistory;
  /** Default: that of its own levels. */
  levelAssets?: readonly string[];
  /** The rules of the program that `wallet` names. */
  owner?: Rules;
}

export function compileRules(
  written: ProgramRules,
  databaseZone: string,
  { clockChanges = [], history, owner, levelAssets = written.levels ? [written.levels.asset] : [] }: SavedContext = {},
): Rules {
  const {
    timeZone,
    dayStart,
    starts,
    ends,
    lateHours,
    maxFreezes,
    makeUp,
    rewards,
    boosts,
    tasks,
    items,
    pools,
    assets,
  } = withDefaults(written);
  const expiring = Object.entries(assets).flatMap(([asset, { expires }]) =>
    expires ? [[asset, compileExpiry(expires)] as const] : [],
  );
  const levels = written.levels ? compileLevels(written.levels) : null;
  const isBoosted = (asset: string): boolean =>
    asset !== FREEZES && !Object.hasOwn(pools, asset) && !levelAssets.includes(asset);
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
    boosts: boosts.map((boost) => compileBoost(boost, levels, isBoosted)),
    boostTags: [...new Set(boosts.flatMap(({ tag }) => tag ?? []))],
    pools: new Map(Object.entries(pools).map(([name, pool]) => [name, compilePool(name, pool)])),
    tasks: compileTasks(tasks, history?.tasks),
    items: new Map(items.map((item) => [item.id, compileItem(item)])),
    levels,
    levelAssets,
    boards: (history?.boards ?? boardHistoryAfter(undefined, written, 1)).boards,
    hasPlaces: written.places ?? false,
    expiry: owner?.expiry ?? new Map(expiring),
    walletClock: owner ?? null,
  };
}
