// Grants, spends and purchases. Each entry is kept as a deed, which has what a reversal will need to know of it.
import { addInto, byName, isAbove, multiplied } from './amounts.js';
import { isWithin } from './dates.js';
import { recorded, refuse } from './outcomes.js';
import { earnedNow, raise } from './scores.js';

const REVERSIBLE = ['grant', 'spend', 'buy', 'task'];

export const isReversible = ({ kind }) => REVERSIBLE.includes(kind);

/** Those whose entries are still there: oldest first, after those of the user's guests. */
export function deedsOf({ state, program }) {
  const all = [...state.deedsOfGuests, ...state.deeds];
  return all.filter(({ at, by }) => program.isKept(by, at));
}

/** The deed of the write at hand. `gave` and `cost` shrink as it is reversed. */
export function deedOf(user, kind) {
  const gave = {};
  for (const { asset, amount } of user.credited) addInto(gave, { [asset]: amount });
  return {
    kind,
    id: user.entryId,
    at: user.now,
    earned: earnedNow(user),
    by: user.person.name,
    gave,
    lastDays: Object.fromEntries(user.credited.map(({ asset, lastDay }) => [asset, lastDay])),
    expiredBefore: { ...user.wallet.expired },
    ...user.deed,
  };
}

export function grant(user, amounts, { lastDay, idempotencyKey: key }) {
  user.deed = { key, draws: user.settleAt(user.now).give(amounts, lastDay) };
  for (const { asset, amount } of user.credited) raise(user, { asset, amount });
  return recorded;
}

function obstacleToExchange(user, cost, goods) {
  if (!user.canAfford(cost)) return 'insufficient_balance';
  const freezes = user.balance('freezes') - (cost.freezes ?? 0) + goods.freezes;
  return freezes > user.rules.maxFreezes ? 'at_limit' : null;
}

/** The deed's `cost` has, by asset, the last day of each unit that paid. */
function exchange(user, cost, goods, key) {
  const units = byName(cost).map(([asset, amount]) => [asset, user.unitsOf(asset).slice(0, amount)]);
  user.charge(cost);
  user.deed = { key, cost: Object.fromEntries(units), draws: user.give(goods) };
}

export function spend(user, cost, { give, idempotencyKey }) {
  const reason = user.person.blocked ? 'blocked' : obstacleToExchange(user.settleAt(user.now), cost, give);
  if (reason) return refuse(reason);
  exchange(user, cost, give, idempotencyKey);
  return recorded;
}

function obstacleToBuying(user, item, quantity, maxCost) {
  const cost = multiplied(item.cost, quantity);
  const left = user.program.leftOf(user.now, user.person.name, item);
  if (user.person.blocked) return 'blocked';
  if (!isWithin(user.today(user.now), item)) return 'not_running';
  if (isAbove(cost, maxCost)) return 'price_changed';
  if (quantity > left.forAll) return 'sold_out';
  if (quantity > left.forUser) return 'limit_reached';
  return obstacleToExchange(user, cost, multiplied(item.give, quantity));
}

export function buy(user, id, { quantity, maxCost, idempotencyKey }) {
  const item = user.rules.items.find((one) => one.id === id);
  const cost = multiplied(item.cost, quantity);
  const reason = obstacleToBuying(user.settleAt(user.now), item, quantity, maxCost);
  if (reason) return { ...refuse(reason), shows: { cost } };
  exchange(user, cost, multiplied(item.give, quantity), idempotencyKey);
  user.deed.sale = user.program.sell(user.now, user.person.name, id, quantity);
  for (const [asset, amount] of byName(cost)) user.book('byItem', asset, amount, id);
  return { ...recorded, shows: { cost, entry: { item: id, quantity } } };
}

export function offersOf(stored, now) {
  const user = stored.copy(now).settleAt(now);
  const onSale = user.rules.items.filter((item) => isWithin(user.today(now), item));
  return onSale.map((item) => {
    const least = Math.min(...Object.values(user.program.leftOf(now, user.person.name, item)));
    const { id, cost, give = {} } = item;
    return { id, cost, give, left: least === Infinity ? null : least, refusal: obstacleToBuying(user, item, 1) };
  });
}
