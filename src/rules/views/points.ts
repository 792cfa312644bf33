// What a user is shown of tasks, levels, guarantees and items.
import { type EpochDay, formatDay } from '../../time/days.js';
import { allowanceOf, buy, isOnSale } from '../items/buy.js';
import { ITEMS } from '../items/item-rule.js';
import { levelBalanceOf } from '../levels.js';
import { type Member, todayOf } from '../member/member.js';
import { type Chance, type Limited, winsOf } from '../pools/draw.js';
import { drawsUntil } from '../pools/guarantee.js';
import type { Rules } from '../program/compiled.js';
import type { GuaranteeOffer, ItemOffer, Status } from '../results.js';
import { isOpen } from '../tasks/complete-task.js';
import { presentCount } from '../tasks/task-count.js';
import { afterExpiry } from '../wallets/lots.js';

export function tasksOf(member: Member, rules: Rules, today: EpochDay): Status['tasks'] {
  if (rules.tasks.size === 0) return [];
  return [...rules.tasks.values()]
    .filter((task) => isOpen(task, rules, today))
    .map((task) => {
      const { id, limit } = task;
      const { done, paid, until } = presentCount(member.tasks.get(id), task, today, rules.schedule.weekStart);
      const left = limit === null ? null : Math.max(0, limit - paid);
      return { id, done, paid, left, until: until === null ? null : formatDay(until) };
    });
}

export function levelOf(member: Member, rules: Rules): Status['level'] {
  if (!rules.levels) return null;
  const balance = levelBalanceOf(member, rules);
  const next = rules.levels.steps.find(({ at }) => at > balance);
  return {
    id: rules.levels.steps.findLast(({ at }) => at <= balance)?.id ?? null,
    next: next ? { id: next.id, missing: next.at - balance } : null,
  };
}

export function guaranteesOf(member: Member, { pools }: Rules): Status['guarantees'] {
  if (pools.size === 0) return [];
  return [...pools.values()].flatMap(({ name, guarantee }) =>
    guarantee ? { pool: name, prize: guarantee.prize.id, within: drawsUntil(member, name, guarantee) } : [],
  );
}

/** How many of an item or a prize all users together can still get today. */
export type StockOf = (pool: string, limited: Limited) => number;

export function guaranteeOffersOf(
  member: Member,
  { pools }: Rules,
  _nowMs: number,
  stockOf: StockOf,
): GuaranteeOffer[] {
  return [...pools.values()].flatMap(({ name: pool, guarantee }) => {
    if (!guarantee) return [];
    const { prize } = guarantee;
    const allowance = Math.max(0, (prize.stock.perUser ?? Infinity) - winsOf(member, pool, prize.id));
    const left = Math.min(stockOf(pool, prize), allowance);
    return {
      pool,
      prize: prize.id,
      within: drawsUntil(member, pool, guarantee),
      left: left === Infinity ? null : left,
    };
  });
}

export function offersOf(stored: Member, rules: Rules, nowMs: number, stockOf: StockOf): ItemOffer[] {
  const member = afterExpiry(stored, rules, nowMs) ?? stored;
  const chance: Chance = {
    isDryRun: true,
    roll: () => 0,
    newName: () => '',
    isInStock: (pool, limited, wonInWrite) => stockOf(pool, limited) > wonInWrite,
  };
  const today = todayOf(member, rules, nowMs).day;
  return [...rules.items.values()]
    .filter((item) => isOnSale(item, today))
    .map((item) => {
      const left = Math.min(stockOf(ITEMS, item), allowanceOf(member, item));
      const { reason = null } = buy(member, rules, nowMs, { item: item.id, quantity: 1 }, chance);
      const { id, cost, give } = item;
      return { id, cost: { ...cost }, give: { ...give }, left: left === Infinity ? null : left, refusal: reason };
    });
}
