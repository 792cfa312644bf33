// A points shop (积分商城): check-ins and orders earn points, orders raise a level, points buy a mug, and finance closes the month.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-01-20T12:00+08:00');
const daybit = await openDaybit({ database: ':memory:', timeZone: 'Asia/Shanghai', now: () => now });

await daybit.programs.put('shop', {
  assets: { points: { expires: { months: 1 } } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
  tasks: [{ id: 'order', give: { points: 1, growth: 1 }, per: 'month', limit: 2000 }],
  levels: { asset: 'growth', at: { silver: 500, gold: 5000 } },
  boosts: [{ id: 'member', times: 2, level: 'silver' }],
  items: [{ id: 'mug', cost: { points: 300 }, stock: { total: 100, perUser: 1 } }],
});
const shop = daybit.program('shop');

async function on(day, what, write) {
  now = new Date(`${day}T12:00+08:00`);
  const { reason, status } = await write();
  const outcome = reason ?? `${status.balances.points ?? 0} points, level ${status.level.id ?? 'none'}`;
  console.log(`${day} ${what}: ${outcome}`);
}

// Each key names what caused the write, so a retry counts once, and a refund can find its order.
const order = (user, number, yuan) => shop.completeTask(user, 'order', { times: yuan, idempotencyKey: number });
const buyMug = (user, cart) => shop.buy(user, 'mug', { maxCost: { points: 300 }, idempotencyKey: cart });
const refund = (user, number, yuan, ticket) =>
  shop.reverse(user, { key: number }, { times: yuan, idempotencyKey: ticket });

await on('2027-01-20', 'Li checks in', () => shop.checkIn('li'));
await on('2027-02-28', 'Mei checks in', () => shop.checkIn('mei'));
await on('2027-03-02', 'Mei orders for ¥620', () => order('mei', 'order-1042', 620));
await on('2027-03-03', 'Mei checks in, for double points', () => shop.checkIn('mei'));
await on('2027-03-04', 'Mei buys a mug', () => buyMug('mei', 'cart-88'));
await on('2027-03-04', 'Mei wants another', () => buyMug('mei', 'cart-89'));
await on('2027-03-09', 'Mei sends back ¥200 of her order', () => refund('mei', 'order-1042', 200, 'refund-7'));
await on('2027-03-15', 'Kai orders for ¥350', () => order('kai', 'order-1043', 350));
await on('2027-03-16', 'Kai buys a mug', () => buyMug('kai', 'cart-90'));
await on('2027-03-17', 'Kai cancels the mug', () => shop.reverse('kai', { key: 'cart-90' }));

// The month's close. Reports follow writes by a few seconds, unless they are flushed.
now = new Date('2027-04-01T09:00+08:00');
await daybit.flush();
const march = { from: '2027-03-01', to: '2027-03-31' };
const rows = await daybit.analytics.rewards({ program: 'shop', ...march, by: 'month' });
const row = rows.find(({ asset }) => asset === 'points');
console.log(`\nPoints in ${row.period}`);
for (const name of ['opening', 'issued', 'refunded', 'spent', 'expired', 'takenBack', 'erased', 'outstanding'])
  console.log(`${name.padEnd(12)}${String(row[name]).padStart(5)}`);

console.log('\nThe entries behind it');
let balance = row.opening;
for await (const { bookedOn, user, entry } of shop.entries(march)) {
  const points = entry.changes.reduce((sum, { asset, amount }) => sum + (asset === 'points' ? amount : 0), 0);
  balance += points;
  console.log(`${bookedOn} ${user.padEnd(4)}${entry.kind.padEnd(9)}${String(points).padStart(5)}`);
}
console.log(`They lead from ${row.opening} to ${balance}, and the report has ${row.outstanding}.`);
await daybit.close();
