// A workplace in China: weekends and National Day are for rest, but two days around it are worked in exchange (调休).
import { openDaybit } from 'daybit';

// The database in memory and the clock are for the story. In your application, give a path or a URL, and no `now`.
let now = new Date('2025-09-26T09:00+08:00');
const daybit = await openDaybit({ database: ':memory:', timeZone: 'Asia/Shanghai', now: () => now });

// Each year's days are announced in the autumn before. Add them then: a change never rewrites a streak.
await daybit.programs.put('office', {
  rest: {
    weekdays: ['sat', 'sun'],
    dates: [1, 2, 3, 4, 5, 6, 7, 8].map((day) => `2025-10-0${day}`),
    except: ['2025-09-28', '2025-10-11'],
  },
});
const office = daybit.program('office');

for (const day of ['09-26', '09-28', '09-29', '09-30', '10-09', '10-10', '10-11', '10-13']) {
  now = new Date(`2025-${day}T09:00+08:00`);
  await office.checkIn('mei');
  // Kai forgets that this Saturday is a working day.
  if (day !== '10-11') await office.checkIn('kai');
}

for (const { user, streak, longestStreak } of await office.statuses(['mei', 'kai'])) {
  const { days } = await office.calendar(user, '2025-10');
  const marks = days.slice(7, 13).map(({ mark }) => mark);
  console.log(`${user}: streak ${streak}, longest ${longestStreak}; 8 to 13 October: ${marks.join(' ')}`);
}
await daybit.close();
