// A five-day campaign, with a bonus on one date, a prize for coming every day, and a final ranking.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-02-01T12:00+08:00');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('festival', {
  timeZone: 'Asia/Shanghai',
  starts: '2027-02-04',
  ends: '2027-02-08',
  rewards: [
    { id: 'visit', count: 'total', every: 1, give: { coins: 10 } },
    { id: 'newYear', dates: { '2027-02-06': { coins: 88 } } },
    { id: 'everyDay', count: 'total', milestones: { 5: { coupons: 1 } } },
  ],
});
const festival = daybit.program('festival');

const visitors = {
  '2027-02-03': ['mei'],
  '2027-02-04': ['mei', 'li'],
  '2027-02-05': ['mei', 'li', 'omar'],
  '2027-02-06': ['mei', 'omar'],
  '2027-02-07': ['mei'],
  '2027-02-08': ['mei'],
  '2027-02-09': ['li'],
};
for (const [day, users] of Object.entries(visitors)) {
  now = new Date(`${day}T12:00+08:00`);
  for (const user of users) {
    const { outcome, reason } = await festival.checkIn(user);
    if (outcome === 'refused') console.log(`${day}: ${user} is refused (${reason})`);
  }
}

// Boards and reports follow writes by a few seconds, unless they are flushed.
await daybit.flush();
for (const { rank, user, score } of (await festival.leaderboard('total')).entries) {
  console.log(`${rank}. ${user}, ${score} days`, (await festival.status(user)).balances);
}
const everyDay = { active: 'festival', from: '2027-02-04', to: '2027-02-08', atLeast: 5 };
for await (const user of daybit.analytics.users(everyDay)) console.log(`In the prize draw: ${user}`);
await daybit.close();
