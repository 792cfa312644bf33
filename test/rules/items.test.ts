import { expect, test } from 'vitest';
import { User } from './user.js';

/** A user who holds 100 points, before a shop with `inStock` of whatever is limited. */
function buyerOf(item, { inStock = Infinity, holding = { points: 100 }, ...more } = {}) {
  const user = new User({ items: [{ id: 'mug', cost: { points: 30 }, ...item }], ...more }).rolling(0, inStock);
  user.grant(holding);
  return user;
}

test('of all that stands in the way of a purchase, the first is told', () => {
  const obstacles = Object.entries({
    blocked: { isBlocked: true },
    not_running: { from: '2027-03-02' },
    price_changed: { maxCost: { points: 59 } },
    sold_out: { inStock: 1 },
    limit_reached: { perUser: 1 },
    insufficient_balance: { points: 59 },
    at_limit: { maxFreezes: 1 },
  });
  const reasons = obstacles.map((_, first) => {
    const left = Object.assign({}, ...obstacles.slice(first).map(([, obstacle]) => obstacle));
    const { isBlocked, from, maxCost, inStock, perUser, points = 60, maxFreezes } = left;
    const item = { give: { freezes: 1 }, from, stock: { total: 5, perUser } };
    const user = buyerOf(item, { inStock, maxFreezes, holding: { points } });
    const { reason, cost } = (isBlocked ? user.block() : user).buy('mug', 2, maxCost);
    expect([cost, user.status.balances]).toEqual([{ points: 60 }, { points }]);
    return reason;
  });
  expect(reasons).toEqual(obstacles.map(([reason]) => reason));
});

test.for([
  ['the whole price', { points: 90 }, undefined],
  ['more than that', { points: 91, gems: 1 }, undefined],
  ['the price of one', { points: 30 }, 'price_changed'],
  ['another asset', { gems: 90 }, 'price_changed'],
  ['nothing', {}, 'price_changed'],
])('three are bought with a maxCost of %s', ([, maxCost, reason]) => {
  expect(buyerOf({}).buy('mug', 3, maxCost).reason).toBe(reason);
});

test.for([
  ['is handed over by the team', {}, 3, { points: 10 }],
  ['gives something', { give: { cards: 2 } }, 3, { points: 10, cards: 6 }],
  ['is free', { cost: {}, give: { cards: 1e9 } }, 10_000, { points: 100, cards: 1e13 }],
  ['gives some of its price back', { give: { points: 5 } }, 3, { points: 25 }],
  ['would be affordable only with what it gives', { give: { points: 29 } }, 4, { points: 100 }],
  ['costs two assets, of which one is lacking', { cost: { points: 1, constructor: 1 } }, 1, { points: 100 }],
])('an item that %s', ([, item, quantity, balances]) => {
  const user = buyerOf(item);
  user.buy('mug', quantity);
  expect(user.status.balances).toEqual(balances);
});

test('the allowance is used up over several purchases, and never in part', () => {
  const user = buyerOf({ cost: {}, stock: { perUser: 3 } });
  const outcomes = [2, 2, 1, 1].map((quantity) => user.buy('mug', quantity).reason ?? 'bought');
  expect(outcomes).toEqual(['bought', 'limit_reached', 'bought', 'limit_reached']);
});

test("an item sells on its own days, also after the program's end", () => {
  const user = buyerOf({ from: '2027-03-02', to: '2027-03-03' }, { ends: '2027-03-01' });
  const tried = [1, 2, 3, 4].map((today) => [user.on(today).offers().length, user.buy('mug').reason]);
  expect(tried).toEqual([
    [0, 'not_running'],
    [1, undefined],
    [1, undefined],
    [0, 'not_running'],
  ]);
});

const phone = { id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 1 } };

test.for([
  ['nothing left to win, which is told before the lack of points', {}, 0, 4, 'sold_out'],
  ['nothing left for the second draw', {}, 1, 2, 'sold_out'],
  ['a fallback', { otherwise: { gems: 1 } }, 0, 2, undefined],
])('an item draws from a pool with %s', ([, pool, inStock, quantity, reason]) => {
  const user = buyerOf({ give: { chest: 1 } }, { inStock, pools: { chest: { prizes: [phone], ...pool } } });
  expect(user.buy('mug', quantity).reason).toBe(reason);
  expect(user.status.balances).toEqual(reason ? { points: 100 } : { points: 40, gems: 2 });
});

test('a purchase makes at most 100 draws', () => {
  const user = buyerOf({ cost: {}, give: { chest: 10 } }, { pools: { chest: { prizes: [phone] } } });
  expect(() => user.buy('mug', 11)).toThrow(expect.objectContaining({ code: 'invalid_input' }));
  expect(user.buy('mug', 10).details.draws).toHaveLength(100);
});

test.for([
  ['no limit', {}, Infinity, { left: null, refusal: null }],
  ['less in stock than the user may have', { stock: { total: 9, perUser: 5 } }, 2, { left: 2, refusal: null }],
  ['more in stock than that', { stock: { total: 9, perUser: 5 } }, 8, { left: 4, refusal: null }],
  ['the allowance used up', { stock: { perUser: 1 } }, Infinity, { left: 0, refusal: 'limit_reached' }],
  ['none in stock', { stock: { perDay: 1 } }, 0, { left: 0, refusal: 'sold_out' }],
  ['too high a price', { cost: { points: 51 } }, Infinity, { left: null, refusal: 'insufficient_balance' }],
  ['no room for it', { give: { freezes: 2 } }, Infinity, { left: null, refusal: 'at_limit' }],
])('after buying one, the list shows an item with %s', ([, item, inStock, offer]) => {
  const user = buyerOf(item);
  user.buy('mug');
  expect(user.offers(inStock)).toEqual([
    { id: 'mug', cost: { points: 30 }, give: {}, ...item, stock: undefined, ...offer },
  ]);
});

test.for([
  ['points that have expired', { assets: { points: { expires: { days: 6 } } } }, 'insufficient_balance'],
  ['freezes that missed days have used', {}, null],
  ['rest days, which use none', { rest: { weekdays: ['sat', 'sun'] } }, 'at_limit'],
])('the list agrees with a purchase about %s', ([, more, refusal]) => {
  const user = buyerOf({ give: { freezes: 1 } }, { holding: { points: 100, freezes: 2 }, ...more });
  user.on(5).checkIn();
  user.on(8).reload();
  expect([user.offers()[0].refusal, user.buy('mug').reason ?? null]).toEqual([refusal, refusal]);
});
