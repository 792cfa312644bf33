// Parts of valid rules that no user can ever be paid by. They are listed rather than refused, since some are meant, such
// as a prize whose stock is set to 0 for a while.

import { z } from 'zod';
import { object, text } from '../../input/shapes.js';
import { type DayRange, earlier, formatDay, later, plus, weekdayOf } from '../../time/days.js';
import { amountOf, FREEZES } from '../assets.js';
import type { AmountBoard } from '../boards/board-rule.js';
import type { Item } from '../items/item-rule.js';
import type { Pool } from '../pools/pool-rule.js';
import type { Boost, BoostRule } from '../rewards/boost-rule.js';
import { mostCounted, type Payment, paymentsOf } from '../rewards/reach.js';
import { assetsOf, type RewardRule } from '../rewards/reward-rule.js';
import { compileDateRange } from '../rewards/window.js';
import type { Task } from '../tasks/task-rule.js';
import { assetUsesIn } from './asset-uses.js';
import type { Rules } from './compiled.js';
import { mostEarned, running } from './most-earned.js';
import type { ProgramRules } from './written.js';

const MESSAGES = {
  no_day: () => 'has no day on which the program runs. Check its dates and weekdays against starts and ends',
  date_outside: (part) => `never pays for ${part}, when the program does not run. Move that date, or starts or ends`,
  out_of_reach: (part) =>
    `never pays at ${part} or above to a user who begins with the program. Lower it, or allow more days`,
  gives_nothing: () => 'gives nothing. Add an amount',
  no_room: () => 'gives freezes, but maxFreezes is 0. Raise that, or give something else',
  covers_nothing: (part) =>
    `covers no ${part ? `${part} that a rule pays` : 'reward'} on its days. Check its dates, rules and assets`,
  rounds_to_zero: (part) => `adds less than 1 to ${part}, which is rounded down to 0. Raise times, or the reward`,
  level_out_of_reach: (part) =>
    `needs the level ${part}, which these rules give too little to reach without a grant. Lower the level, or give more of its asset`,
  too_many_freezes: () => 'costs or gives more freezes than a user can hold. Raise maxFreezes, or name fewer',
  no_stock: (part) =>
    part
      ? `never gives the prize ${part}, whose stock is 0. Raise that, or remove the prize`
      : 'has a stock of 0. Raise that, or remove the item',
  misspelt: (part) =>
    `is opened by no rule, task or item, but one gives an asset called ${part}. Check the spelling of both`,
  misspelt_asset: (part) =>
    `ranks an asset that no rule gives, but one gives an asset called ${part}. Check the spelling of both`,
  no_goal: () => 'ranks progress, which a program without a goal does not take. Add a goal, or rank an asset',
  ranks_nothing: () => 'ranks freezes, but maxFreezes is 0. Raise that, or rank something else',
} satisfies Record<string, (part: string | null) => string>;

type Reason = keyof typeof MESSAGES;

export const neverPaysShape = object({
  kind: z.enum(['rule', 'boost', 'task', 'item', 'pool', 'board']),
  id: text,
  reason: z.enum(Object.keys(MESSAGES) as [Reason, ...Reason[]]),
  /** Null if it is about the whole of what `id` names. */
  part: text.nullable().describe('The date, count, asset, level or prize that it is about.'),
  /** In English, with what to do about it. */
  message: text,
});

/** A part of a program's rules that can never pay. */
export interface NeverPays extends z.infer<typeof neverPaysShape> {}

type Finding = [reason: Reason, part?: string];

function* ruleFindings(rule: RewardRule, rules: Rules): Generator<Finding> {
  const days = running(compileDateRange(rule), rules);
  if (days.from > days.to) return yield ['no_day'];
  if (assetsOf(rule).length === 0) return yield ['gives_nothing'];
  const most = mostCounted(rule, days, rules.schedule);
  const payments = paymentsOf(rule);
  for (const { day } of payments)
    if (day !== undefined && (day < days.from || day > days.to)) yield ['date_outside', formatDay(day)];
  const beyond = payments.find(({ count }) => count > most);
  if (beyond) yield ['out_of_reach', String(beyond.count)];
  if (rules.maxFreezes === 0 && assetsOf(rule).includes(FREEZES)) yield ['no_room', FREEZES];
}

function* taskFindings(task: Task, rules: Rules): Generator<Finding> {
  const days = running(task, rules);
  if (days.from > days.to) return yield ['no_day'];
  if (Object.keys(task.give).length === 0) yield ['gives_nothing'];
  if (rules.maxFreezes === 0 && amountOf(task.give, FREEZES) > 0) yield ['no_room', FREEZES];
}

/** An item also sells outside the program's days, so it always has one. Without `give`, the team hands it over. */
function* itemFindings({ cost, give, stock }: Item, { maxFreezes }: Rules): Generator<Finding> {
  if (Object.values(stock).includes(0)) yield ['no_stock'];
  if (maxFreezes === 0 && amountOf(give, FREEZES) > 0) yield ['no_room', FREEZES];
  else if ([cost, give].some((amounts) => amountOf(amounts, FREEZES) > maxFreezes)) yield ['too_many_freezes', FREEZES];
}

function hasDayIn({ from, to }: DayRange, { weekdays }: Boost): boolean {
  if (to - from >= 6) return true;
  for (let day = from; day <= to; day = plus(day, 1)) if (weekdays.includes(weekdayOf(day))) return true;
  return false;
}

/** What a rule can pay for a check-in on one of a boost's days. */
function boostable(rule: RewardRule, boost: Boost, rules: Rules): Payment[] {
  const own = running(compileDateRange(rule), rules);
  const shared = { from: later(own.from, boost.from), to: earlier(own.to, boost.to) };
  const most = mostCounted(rule, { from: own.from, to: shared.to }, rules.schedule);
  return paymentsOf(rule).filter(({ count, day }) => {
    const days = day === undefined ? shared : { from: later(shared.from, day), to: earlier(shared.to, day) };
    return count <= most && hasDayIn(days, boost);
  });
}

/** By asset, the most that a boost is ever a share of. */
function basesOf(boost: Boost, rewards: RewardRule[], rules: Rules): Map<string, number> {
  // No check-in has a larger base than one on which every rule pays its most.
  const bases = new Map<string, number>();
  for (const rule of rewards) {
    const payments = boostable(rule, boost, rules);
    for (const asset of assetsOf(rule).filter((name) => boost.covers(rule.id, name))) {
      const most = Math.max(0, ...payments.map(({ amounts }) => amountOf(amounts, asset)));
      if (most > 0) bases.set(asset, (bases.get(asset) ?? 0) + most);
    }
  }
  // One call can make all the payments of a task's period.
  for (const task of rules.tasks.values()) {
    const days = running({ from: later(task.from, boost.from), to: earlier(task.to, boost.to) }, rules);
    if (!boost.names(task.id) || !hasDayIn(days, boost)) continue;
    for (const [asset, amount] of Object.entries(task.give))
      if (boost.covers(task.id, asset))
        bases.set(asset, Math.max(bases.get(asset) ?? 0, amount * (task.limit ?? Infinity)));
  }
  return bases;
}

/** `levelReach` is the highest balance of the levels' asset that a user can come to. */
function* boostFindings(
  boost: Boost,
  { assets: named, level }: BoostRule,
  rewards: RewardRule[],
  rules: Rules,
  levelReach: number,
): Generator<Finding> {
  if (!hasDayIn(running(boost, rules), boost)) return yield ['no_day'];
  if (boost.levelBalance > levelReach) yield ['level_out_of_reach', level];
  const bases = basesOf(boost, rewards, rules);
  if (bases.size === 0) return yield ['covers_nothing'];
  const adds = (asset: string): boolean => (bases.get(asset) ?? 0) * boost.hundredths >= 100;
  // A boost that adds to some asset is not at fault for another that it covers only by default.
  const intended = named ?? ([...bases.keys()].some(adds) ? [] : bases.keys());
  for (const asset of intended) if (!adds(asset)) yield [bases.has(asset) ? 'rounds_to_zero' : 'covers_nothing', asset];
}

/** Whether two names differ only by case, separators, a plural, or one typing mistake. */
function areAlike(first: string, second: string): boolean {
  const plain = (name: string): string[] => [...name.toLowerCase().replace(/[-_.:]/g, '')];
  const [a, b] = [plain(first), plain(second)];
  for (; a.length > 0 && a[0] === b[0]; b.shift()) a.shift();
  for (; a.length > 0 && a.at(-1) === b.at(-1); b.pop()) a.pop();
  const differences = [a.join(''), b.join('')].sort().join(' ');
  const isSwap = a.length === 2 && a.join('') === b.toReversed().join('');
  return Math.max(a.length, b.length) <= 1 || isSwap || differences === ' es' || differences === 'ies y';
}

function* poolFindings({ name, prizes, otherwise }: Pool, given: string[], rules: Rules): Generator<Finding> {
  // A grant or a spend can draw from any pool, so only the similar name shows that this one was meant for a rule.
  const alike = !given.includes(name) && given.find((asset) => !rules.pools.has(asset) && areAlike(asset, name));
  if (alike) yield ['misspelt', alike];
  for (const { id, stock } of prizes) if (Object.values(stock).includes(0)) yield ['no_stock', id];
  const givesFreezes = [...prizes, otherwise].some(({ gives }) => gives.some(({ asset }) => asset === FREEZES));
  if (rules.maxFreezes === 0 && givesFreezes) yield ['no_room', FREEZES];
  if ([...prizes, otherwise].every(({ gives }) => gives.length === 0)) yield ['gives_nothing'];
}

/** One letter apart says little of short names, such as xp and hp, and nothing of numbered ones. */
function isMisspelling(name: string, of: string): boolean {
  const digitsIn = (text: string): string => text.replace(/\D/g, '');
  const isLong = Math.max([...name].length, [...of].length) >= 4;
  return name.toLowerCase() === of.toLowerCase() || (isLong && digitsIn(name) === digitsIn(of) && areAlike(name, of));
}

function* boardFindings({ asset }: AmountBoard, wallet: readonly ProgramRules[], rules: Rules): Generator<Finding> {
  if (asset === FREEZES && rules.maxFreezes === 0) yield ['ranks_nothing', FREEZES];
  if (asset === null && !rules.goal) yield ['no_goal'];
  if (asset === null || asset === FREEZES) return;
  // A grant can give any asset, so only a similar name shows that this one is not meant.
  const uses = wallet.flatMap((program) => [...assetUsesIn(program)]).filter(({ role }) => role !== 'board');
  if (uses.some(({ name }) => name === asset)) return;
  const alike = uses.find(({ name, role }) => (role === 'given' || role === 'prize') && isMisspelling(asset, name));
  if (alike) yield ['misspelt_asset', alike.name];
}

function levelReachOf(written: ProgramRules, rules: Rules, sharers: readonly ProgramRules[]): number {
  const asset = rules.levels?.asset;
  if (asset === undefined) return 0;
  const isGivenElsewhere = sharers.some((other) =>
    [...assetUsesIn(other)].some(({ name, role }) => name === asset && (role === 'given' || role === 'prize')),
  );
  return isGivenElsewhere ? Infinity : mostEarned(asset, written, rules);
}

/**
 * In the order of the rules, boosts, tasks, items, pools and boards. It depends on neither the date nor any user. `sharers` are
 * the other programs of the wallet.
 */
export function neverPaysIn(written: ProgramRules, rules: Rules, sharers: readonly ProgramRules[]): NeverPays[] {
  const { rewards = [], boosts = [] } = written;
  const given = [...new Set([...assetUsesIn(written)].flatMap(({ name, role }) => (role === 'given' ? name : [])))];
  const levelReach = levelReachOf(written, rules, sharers);
  const listed = (kind: NeverPays['kind'], id: string, findings: Iterable<Finding>): NeverPays[] =>
    [...findings].map(([reason, part = null]) => ({
      kind,
      id,
      reason,
      part,
      message: `The ${kind} ${id} ${MESSAGES[reason](part)}.`,
    }));
  return [
    ...rewards.flatMap((rule) => listed('rule', rule.id, ruleFindings(rule, rules))),
    ...rules.boosts.flatMap((boost, index) =>
      listed('boost', boost.id, boostFindings(boost, boosts[index] as BoostRule, rewards, rules, levelReach)),
    ),
    ...[...rules.tasks.values()].flatMap((task) => listed('task', task.id, taskFindings(task, rules))),
    ...[...rules.items.values()].flatMap((item) => listed('item', item.id, itemFindings(item, rules))),
    ...[...rules.pools.values()].flatMap((pool) => listed('pool', pool.name, poolFindings(pool, given, rules))),
    ...rules.boards.flatMap((board) => listed('board', board.id, boardFindings(board, [written, ...sharers], rules))),
  ];
}
