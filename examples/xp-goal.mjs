// A language app in which a day counts once 20 XP are earned, and a guest keeps their streak when they sign in.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-03-01T19:00Z');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('lessons', {
  goal: { amount: 20, unit: 'XP' },
  rewards: [{ id: 'goal', count: 'total', every: 1, give: { gems: 5 } }],
});
const lessons = daybit.program('lessons');

async function finishLesson(user, lesson, xp) {
  // With the lesson's id as the key, a request that is sent twice adds its XP once.
  const { day, status } = await lessons.progress(user, xp, { idempotencyKey: lesson });
  const { done, amount, unit } = status.goal;
  console.log(`${day}, ${user}: ${done} of ${amount} ${unit}, streak ${status.streak}`);
}

await finishLesson('guest-81', 'greetings', 15);
await finishLesson('guest-81', 'numbers', 10);

now = new Date('2027-03-02T19:00Z');
await daybit.users.merge('guest-81', 'ana', { balances: 'add' });
await lessons.setGoal('ana', 10);
await finishLesson('ana', 'colours', 10);
console.log((await lessons.status('ana')).balances);
await daybit.close();
