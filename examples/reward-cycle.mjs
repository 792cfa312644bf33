// A 7-day reward cycle. A make-up card mends a missed day, and pays what the unbroken streak would have earned.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-03-01T09:00+08:00');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('weekly', {
  timeZone: 'Asia/Shanghai',
  makeUp: { windowDays: 7, perMonth: 3, cost: { makeUpCards: 1 } },
  rewards: [{ id: 'cycle', count: 'streak', steps: [1, 2, 3, 4, 5, 6, 20].map((points) => ({ points })) }],
});
const weekly = daybit.program('weekly');

function show({ day, outcome, reason, rewards, status }) {
  const [{ steps, done }] = status.cycles;
  const boxes = '■'.repeat(done).padEnd(steps.length, '□');
  const paid = rewards.map(({ amount, asset }) => `+${amount} ${asset}`).join(', ');
  console.log(day, boxes, outcome === 'recorded' ? paid : (reason ?? outcome));
}

// Mei misses the 4th.
for (const day of ['01', '02', '03', '05', '06', '07']) {
  now = new Date(`2027-03-${day}T09:00+08:00`);
  show(await weekly.checkIn('mei'));
}

console.log('Mei makes up the 4th, without a card and then with one:');
show(await weekly.makeUp('mei', '2027-03-04'));
await weekly.spend('mei', { points: 10 }, { give: { makeUpCards: 1 }, idempotencyKey: 'order-1' });
show(await weekly.makeUp('mei', '2027-03-04'));

console.log((await weekly.status('mei')).balances);
await daybit.close();
