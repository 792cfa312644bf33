// A language app's streak: lessons earn gems, gems buy a freeze, and the freeze covers a missed day.
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2027-03-01T19:00+01:00');
const daybit = await openDaybit({ database: ':memory:', now: () => now });

await daybit.programs.put('lessons', {
  dayStart: '04:00',
  maxFreezes: 2,
  rewards: [
    { id: 'lesson', count: 'total', every: 1, give: { gems: 10 } },
    // `longest` pays once in a lifetime, where `streak` would pay again in each new run.
    { id: 'badges', count: 'longest', milestones: { 5: { bronzeBadge: 1 }, 30: { silverBadge: 1 } } },
  ],
});
const lessons = daybit.program('lessons');

async function finishLesson(localTime) {
  now = new Date(`${localTime}+01:00`);
  // The device's zone decides when this user's day ends.
  const { day, status } = await lessons.checkIn('ana', { timeZone: 'Europe/Madrid' });
  console.log(`${day}: streak ${status.streak}`, status.balances);
}

await finishLesson('2027-03-01T19:00');
await finishLesson('2027-03-02T19:00');
// Before 04:00, so it counts for the 3rd.
await finishLesson('2027-03-04T01:30');
await lessons.spend('ana', { gems: 25 }, { give: { freezes: 1 } });

now = new Date('2027-03-04T23:00+01:00');
for await (const { user, streak, nextDayAt } of lessons.atRisk({ withinHours: 6 })) {
  console.log(`Remind ${user}: day ${streak + 1} is open until ${nextDayAt}`);
}

await finishLesson('2027-03-05T19:00');
await finishLesson('2027-03-06T19:00');

const { days } = await lessons.calendar('ana');
const firstWeek = days.slice(0, 7).map(({ mark }) => mark);
console.log(firstWeek.join(' '));
await daybit.close();
