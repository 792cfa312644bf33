// A gym that asks for three visits a week, gives a shake for every second week in a row, and ranks friends.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-03-01T18:00Z');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('gym', {
  weekGoal: 3,
  rewards: [{ id: 'regular', count: 'week_streak', every: 2, give: { shakes: 1 } }],
});
const gym = daybit.program('gym');

async function visit(user, daysOfMarch) {
  for (const day of daysOfMarch) {
    now = new Date(Date.UTC(2027, 2, day, 18));
    await gym.checkIn(user);
  }
  const { week, balances } = await gym.status(user);
  console.log(`${user}: ${week.done} of ${week.goal} this week, weekly streak ${week.streak}`, balances);
}

await visit('omar', [1, 3, 5]);
// A week of illness holds the streak, and adds nothing to it.
await gym.excuse('omar', { from: '2027-03-08', to: '2027-03-14' });
await visit('omar', [15, 16, 17]);
await visit('li', [18, 19, 20]);

const { entries } = await gym.leaderboard('week_streak', { among: ['li', 'omar', 'mei'] });
for (const { rank, user, score } of entries) console.log(`${rank}. ${user}: ${score}`);
await daybit.close();
