import type { Amounts } from '../../input/fields.js';
import type { EpochDay } from '../../time/days.js';
import { isAbove, multiplied } from '../assets.js';
import { type Decision, refuse } from '../decision.js';
import { type Member, todayOf } from '../member/member.js';
import { type Chance, countWin, isLimited, isSoldOut, winsOf } from '../pools/draw.js';
import { named, type Rules } from '../program/compiled.js';
import { todayIn } from '../program/source.js';
import { settledFor } from '../streaks/freezes.js';
import { checkGift, exchange } from '../wallets/balance-commands.js';
import { ITEMS, type Item } from './item-rule.js';

export interface Purchase {
  item: string;
  quantity: number;
  maxCost?: Amounts;
}

export function isOnSale({ from, to }: Item, today: EpochDay): boolean {
  return today >= from && today <= to;
}

/** How many more `stock.perUser` allows this user. */
export function allowanceOf(member: Member, { id, stock }: Item): number {
  return Math.max(0, (stock.perUser ?? Infinity) - winsOf(member, ITEMS, id));
}

export function buy(member: Member, rules: Rules, nowMs: number, purchase: Purchase, chance: Chance | null): Decision {
  const { quantity, maxCost } = purchase;
  const item = named(rules.items, 'item', purchase.item);
  const [cost, goods] = [multiplied(item.cost, quantity), multiplied(item.give, quantity)];
  checkGift(member, rules, nowMs, { amounts: goods }, 'options.quantity');

  const decide = (): Decision => {
    if (member.flags.blocked) return refuse('blocked');
    const today = todayOf(member, rules, nowMs).day;
    if (!isOnSale(item, today)) return refuse('not_running');
    if (maxCost && isAbove(cost, maxCost)) return refuse('price_changed');

    const draft = settledFor(member, rules, today);
    const pools = Object.keys(goods).flatMap((name) => rules.pools.get(name) ?? []);
    if (chance && isLimited(item) && !chance.isInStock(ITEMS, item, quantity - 1)) return refuse('sold_out');
    if (chance && pools.some((pool) => isSoldOut(draft, pool, chance))) return refuse('sold_out');
    if (quantity > allowanceOf(member, item)) return refuse('limit_reached');

    countWin(draft, ITEMS, item.id, quantity);
    draft.details = { sale: { item: item.id, quantity, day: todayIn({ rules }, nowMs) } };
    return exchange(draft, rules, nowMs, 'buy', { cost, goods }, chance);
  };
  return Object.assign(decide(), { cost });
}
