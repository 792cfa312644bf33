// A Spring Festival event with a button of its own, which pays into the balance of the main program.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-02-01T12:00+08:00');
const daybit = await openDaybit({ database: ':memory:', timeZone: 'Asia/Shanghai', now: () => now });

// A new database has `daily`, which pays 10 points a day.
await daybit.programs.put('spring', {
  wallet: 'daily',
  starts: '2027-02-05',
  ends: '2027-02-12',
  rewards: [
    { id: 'visit', count: 'total', every: 1, give: { points: 8 } },
    { id: 'redPacket', count: 'total', milestones: { 3: { points: 88 } } },
  ],
});
const [daily, spring] = [daybit.program('daily'), daybit.program('spring')];

for (const day of ['2027-02-05', '2027-02-06', '2027-02-07']) {
  now = new Date(`${day}T12:00+08:00`);
  await daily.checkIn('mei');
  const { status } = await spring.checkIn('mei');
  console.log(`${day}: ${status.balances.points} points`);
}
await daily.spend('mei', { points: 100 });
console.log('After spending 100 in the main program:', (await spring.status('mei')).balances);

// The owner's report covers the whole wallet.
await daybit.flush();
const february = { program: 'daily', from: '2027-02-01', to: '2027-02-28', by: 'month' };
const [{ issued, spent, outstanding }] = await daybit.analytics.rewards(february);
console.log({ issued, spent, outstanding });
await daybit.close();
