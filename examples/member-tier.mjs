// Double points at the weekend, half as much again for gold members, and points that lapse at the end of next year.
// Gold is a membership that you sell, so it is a tag. For a level that users earn, see shop.mjs.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-03-05T12:00Z');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('daily', {
  assets: { points: { expires: { years: 1 } } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
  boosts: [
    { id: 'weekend', times: 2, weekdays: ['sat', 'sun'] },
    { id: 'gold', times: 1.5, tag: 'gold' },
  ],
});
const daily = daybit.program('daily');
await daybit.tags.add('gold', ['li']);

for (const [weekday, day] of Object.entries({ Friday: '2027-03-05', Saturday: '2027-03-06' })) {
  now = new Date(`${day}T12:00Z`);
  for (const user of ['mei', 'li']) {
    const { rewards } = await daily.checkIn(user);
    console.log(`${weekday}, ${user}: ${rewards.map(({ rule, amount }) => `${rule} +${amount}`).join(', ')}`);
  }
}
for (const { amount, asset, lastDay } of (await daily.status('li')).expiring)
  console.log(`Li has ${amount} ${asset} to use by ${lastDay}`);

// Reports follow writes by a few seconds, unless they are flushed.
await daybit.flush();
const [march] = await daybit.analytics.rewards({ program: 'daily', from: '2027-03-01', to: '2027-03-31', by: 'month' });
console.log(`${march.period}: ${march.issued} points issued`, march.byRule);
await daybit.close();
