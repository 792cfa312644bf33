// Gifts for the first three visits in a user's first seven days, beside the points that everyone gets.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-03-01T12:00Z');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('daily', {
  makeUp: { windowDays: 7 },
  rewards: [
    {
      id: 'welcome',
      firstDays: 7,
      count: 'total',
      steps: [{ points: 5 }, { points: 10 }, { points: 50 }],
      after: 'stop',
    },
    { id: 'daily', count: 'total', every: 1, give: { points: 10 } },
  ],
});
const daily = daybit.program('daily');

for (const day of ['2027-03-01', '2027-03-04', '2027-03-08']) {
  now = new Date(`${day}T12:00Z`);
  const { rewards, status } = await daily.checkIn('mei');
  const points = rewards.reduce((sum, { amount }) => sum + amount, 0);
  const [cycle] = status.cycles;
  const welcome = cycle ? `welcome ${cycle.done} of ${cycle.steps.length} until ${cycle.until}` : 'the welcome is over';
  console.log(`${day}: +${points} points, ${welcome}`);
}

// The 6th lies in her first week, so it still earns the third gift.
const { rewards } = await daily.makeUp('mei', '2027-03-06');
console.log('Making up the 6th pays', Object.fromEntries(rewards.map(({ rule, amount }) => [rule, amount])));
await daybit.close();
