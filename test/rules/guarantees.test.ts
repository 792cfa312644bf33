import { expect, test } from 'vitest';
import { User } from './user.js';

const [SMALL, BIG] = [0, 1];
const chestWith = (big = {}) => ({
  prizes: [
    { id: 'small', weight: 1, give: { points: 1 } },
    { id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 3, ...big },
  ],
});
const userWith = (big, more) => new User({ pools: { chest: chestWith(big) }, ...more }).rolling(SMALL);

/** The first letter of each prize. */
const prizesIn = ({ details }) => details.draws.map(({ prize }) => prize[0]).join('');
const draw = (user, chest) => prizesIn(user.grant({ chest }));
const within = (user) => user.status.guarantees[0].within;

test.for([
  ['every third draw of an unlucky user is the prize', {}, 'ssbssbs', 2],
  ['with 1, every draw is', { guaranteedBy: 1 }, 'bbbbbbb', 1],
  ['it is held to what one user may win', { stock: { perUser: 1 } }, 'ssbssss', 1],
])('%s', ([, big, prizes, left]) => {
  const [atOnce, oneByOne] = [userWith(big), userWith(big)];
  expect([draw(atOnce, 7), [...prizes].map(() => draw(oneByOne, 1)).join('')]).toEqual([prizes, prizes]);
  expect([within(atOnce), within(oneByOne)]).toEqual([left, left]);
});

test('a win by chance starts the count again', () => {
  const user = userWith();
  expect([draw(user, 1), draw(user.rolling(BIG), 1), within(user)]).toEqual(['s', 'b', 3]);
  expect(draw(user.rolling(SMALL), 3)).toBe('ssb');
});

test('so does a win at a time when the prize has no guarantee', () => {
  const user = userWith();
  draw(user, 2);
  user.changeRules({ pools: { chest: chestWith({ guaranteedBy: undefined }) } });
  expect(draw(user.rolling(BIG), 1)).toBe('b');
  user.changeRules({ pools: { chest: chestWith() } });
  expect(within(user)).toBe(3);
});

test('while it is sold out the count goes on, and the first draw afterwards wins', () => {
  const user = userWith({ stock: { perDay: 1 } });
  expect([draw(user.rolling(SMALL, 0), 4), draw(user.rolling(BIG, 0), 1), within(user)]).toEqual(['ssss', 'o', 1]);
  expect(draw(user.rolling(SMALL, 1), 5)).toBe('bssss');
});

test('draws of every origin count together', () => {
  const user = userWith(
    { guaranteedBy: 4 },
    {
      rewards: [{ id: 'daily', count: 'total', every: 1, give: { chest: 1 } }],
      tasks: [{ id: 'deed', give: { chest: 1 } }],
      items: [{ id: 'ticket', cost: {}, give: { chest: 1 } }],
    },
  );
  const writes = [
    user.checkIn(),
    user.completeTask('deed'),
    user.spend({ points: 1 }, { chest: 1 }),
    user.buy('ticket'),
  ];
  expect(writes.map(prizesIn).join('')).toBe('sssb');
});

test('each pool has its own count, and one without a guarantee is not listed', () => {
  const pools = { chest: chestWith(), plain: chestWith({ guaranteedBy: undefined }), constructor: chestWith() };
  const user = new User({ pools }).rolling(SMALL);
  user.grant({ constructor: 2, plain: 5 });
  expect(user.status.guarantees).toEqual([
    { pool: 'chest', prize: 'big', within: 3 },
    { pool: 'constructor', prize: 'big', within: 1 },
  ]);
});

test.for([
  ['lowered below the count', 2, 1, 'bsb'],
  ['raised', 7, 3, 'ssb'],
])('the count stays when the number is %s', ([, guaranteedBy, left, prizes]) => {
  const user = userWith({ guaranteedBy: 5 });
  draw(user, 4);
  user.changeRules({ pools: { chest: chestWith({ guaranteedBy }) } });
  expect([within(user), draw(user, 3)]).toEqual([left, prizes]);
});

test('a purchase that is refused halfway counts no draw', () => {
  const prizes = [
    { id: 'small', weight: 1, give: { points: 1 }, stock: { perUser: 1 } },
    chestWith({ stock: { total: 1 } }).prizes[1],
  ];
  const user = new User({ pools: { chest: { prizes } }, items: [{ id: 'ticket', cost: {}, give: { chest: 1 } }] });
  expect([user.rolling(SMALL, 0).buy('ticket', 2).reason, within(user)]).toEqual(['sold_out', 3]);
});
