// Parts of valid rules that no user can ever be paid by. They are listed rather than refused, since some are meant, such
// as a prize whose stock is set to 0 for a while.

import { z } from 'zod';
import { object, text } from '../../input/shapes.js';
import { type DayRange, earlier, formatDay, later, plus, weekdayOf } from '../../time/days.js';
import { amountOf, FREEZES } from '../assets.js';
import type { Pool } from '../pools/pool-rule.js';
import type { Boost, BoostRule } from '../rewards/boost-rule.js';
import { mostCounted, type Payment, paymentsOf } from '../rewards/reach.js';
import { assetsOf, type RewardRule } from '../rewards/reward-rule.js';
import { compileDateRange } from '../rewards/window.js';
import { compileRules, type Rules } from './compiled.js';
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
  no_stock: (part) => `never gives the prize ${part}, whose stock is 0. Raise that, or remove the prize`,
  misspelt: (part) => `is opened by no rule, but a rule gives an asset called ${part}. Check the spelling of both`,
} satisfies Record<string, (part: string | null) => string>;

type Reason = keyof typeof MESSAGES;

export const neverPaysShape = object({
  kind: z.enum(['rule', 'boost', 'pool']),
  id: text,
  reason: z.enum(Object.keys(MESSAGES) as [Reason, ...Reason[]]),
  /** Null if it is about the whole rule, boost or pool. */
  part: text.nullable().describe('The date, count, asset or prize that it is about.'),
  /** In English, with what to do about it. */
  message: text,
});

/** A part of a program's rules that can never pay. */
export interface NeverPays extends z.infer<typeof neverPaysShape> {}

type Finding = [reason: Reason, part?: string];

/** The days of a range on which the program runs. */
function running({ from, to }: DayRange, { starts, ends }: Rules): DayRange {
  return { from: later(from, starts), to: earlier(to, ends) };
}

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

function* boostFindings(
  boost: Boost,
  named: BoostRule['assets'],
  rewards: RewardRule[],
  rules: Rules,
): Generator<Finding> {
  if (!hasDayIn(running(boost, rules), boost)) return yield ['no_day'];
  // No check-in has a larger base than one on which every rule pays its most.
  const bases = new Map<string, number>();
  for (const rule of rewards) {
    const payments = boostable(rule, boost, rules);
    for (const asset of assetsOf(rule).filter((name) => boost.covers(rule.id, name))) {
      const most = Math.max(0, ...payments.map(({ amounts }) => amountOf(amounts, asset)));
      if (most > 0) bases.set(asset, (bases.get(asset) ?? 0) + most);
    }
  }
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
  // A grant or a purchase can draw from any pool, so only the similar name shows that this one was meant for a rule.
  const alike = !given.includes(name) && given.find((asset) => !rules.pools.has(asset) && areAlike(asset, name));
  if (alike) yield ['misspelt', alike];
  for (const { id, stock } of prizes) if (Object.values(stock).includes(0)) yield ['no_stock', id];
  const givesFreezes = [...prizes, otherwise].some(({ gives }) => gives.some(({ asset }) => asset === FREEZES));
  if (rules.maxFreezes === 0 && givesFreezes) yield ['no_room', FREEZES];
  if ([...prizes, otherwise].every(({ gives }) => gives.length === 0)) yield ['gives_nothing'];
}

/** In the order of the rules, boosts and pools. It depends on neither the date nor any user. */
export function neverPaysIn(written: ProgramRules): NeverPays[] {
  const { rewards = [], boosts = [] } = written;
  const rules = compileRules(written, 'UTC');
  const given = rewards.flatMap(assetsOf);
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
      listed('boost', boost.id, boostFindings(boost, boosts[index]?.assets, rewards, rules)),
    ),
    ...[...rules.pools.values()].flatMap((pool) => listed('pool', pool.name, poolFindings(pool, given, rules))),
  ];
}
