// How much of an asset a program's rules can give one user, to tell whether a level is within reach.

import { sum } from '../../plumbing/collections.js';
import { type DayRange, earlier, later } from '../../time/days.js';
import { amountOf } from '../assets.js';
import type { Item } from '../items/item-rule.js';
import { paymentsOf } from '../rewards/reach.js';
import type { RewardRule } from '../rewards/reward-rule.js';
import { compileDateRange } from '../rewards/window.js';
import type { Task } from '../tasks/task-rule.js';
import type { Rules } from './compiled.js';
import type { ProgramRules } from './written.js';

const SHORTEST_PERIOD = { week: 7, month: 28 };

/** The days of a range on which the program runs. */
export function running({ from, to }: DayRange, { starts, ends }: Rules): DayRange {
  return { from: later(from, starts), to: earlier(to, ends) };
}

function lengthOf({ from, to }: DayRange): number {
  return Math.max(0, to - from + 1);
}

/** Either can be infinite, and nothing times that is still nothing. */
function product(one: number, other: number): number {
  return one === 0 || other === 0 ? 0 : one * other;
}

function mostOfRule(rule: RewardRule, asset: string, rules: Rules): number {
  const amounts = paymentsOf(rule).map((payment) => amountOf(payment.amounts, asset));
  const days = Math.min(lengthOf(running(compileDateRange(rule), rules)), rule.firstDays ?? Infinity);
  const paysEachOnce = rule.dates || (rule.count === 'total' && (rule.milestones || rule.after === 'stop'));
  return Math.min(product(days, Math.max(0, ...amounts)), paysEachOnce ? sum(amounts) : Infinity);
}

function mostPayments(task: Task, rules: Rules): number {
  const days = lengthOf(running(task, rules));
  const limit = task.limit ?? Infinity;
  if (days === 0) return 0;
  if (task.per === 'total') return limit;
  return limit * (task.per === 'day' ? days : Math.ceil((days - 1) / SHORTEST_PERIOD[task.per]) + 1);
}

function mostSales({ stock: { total = Infinity, perUser = Infinity, perDay } }: Item): number {
  return Math.min(total, perUser, perDay === 0 ? 0 : Infinity);
}

/** An upper bound. It is infinite where a prize or a boost adds to the asset. */
export function mostEarned(asset: string, { rewards = [], boosts = [] }: ProgramRules, rules: Rules): number {
  const prizes = [...rules.pools.values()].flatMap(({ prizes, otherwise }) => [...prizes, otherwise]);
  if (prizes.some(({ gives }) => gives.some((given) => given.asset === asset))) return Infinity;
  const most = sum([
    ...rewards.map((rule) => mostOfRule(rule, asset, rules)),
    ...[...rules.tasks.values()].map((task) => product(amountOf(task.give, asset), mostPayments(task, rules))),
    ...[...rules.items.values()].map((item) => product(amountOf(item.give, asset), mostSales(item))),
  ]);
  return most > 0 && boosts.some(({ assets }) => assets?.includes(asset)) ? Infinity : most;
}
