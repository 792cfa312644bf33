// Puts the invented year into a database, through the public library.

import { type Daybit, openDaybit } from '../../index.js';
import { DAY_MS } from '../../time/days.js';
import { DAYS, inventPeople, type Person, seededRandom } from './people.js';
import * as programs from './programs.js';

/** The latest days are real check-ins, so that there are ledgers, freezes and make-ups. Earlier ones are imported. */
const LIVED_DAYS = 14;

/** The sample page's user, who has not checked in today and has a day to make up. */
export const VISITOR = 'demo-you';
const VISITOR_MISSED = [3, 4, 11, 41, 42, 43, 77, 130, 131];

export async function fill(database: string, timeZone: string): Promise<void> {
  const startedMs = Date.now();
  let now = new Date(startedMs);
  const daybit = await openDaybit({ database, timeZone, now: () => now });
  try {
    const daily = daybit.program('daily');
    const { today, nextDayAt } = await daily.status(VISITOR);
    const dateOf: programs.DayOf = (ago) => new Date(Date.parse(today) - ago * DAY_MS).toISOString().slice(0, 10);
    const days = Array.from({ length: DAYS }, (_, ago) => dateOf(ago));
    const dayOf: programs.DayOf = (ago) => days[ago] ?? dateOf(ago);
    const random = seededRandom();
    const visits = Array.from({ length: 200 }, (_, index) => 200 - index).filter(
      (ago) => !VISITOR_MISSED.includes(ago),
    );
    const people: Person[] = [...inventPeople(random, new Date(today).getUTCDay()), { id: VISITOR, daysAgo: visits }];
    const rows = (keep: (ago: number) => boolean) =>
      people.flatMap(({ id, daysAgo }) => daysAgo.filter(keep).map((ago) => ({ user: id, day: dayOf(ago) })));
    const some = (share: number): string[] => people.filter(() => random() < share).map(({ id }) => id);

    await daybit.programs.put('daily', programs.daily);
    await daybit.programs.put('festival', programs.festival(dayOf));
    await daily.importDays(rows((ago) => ago >= LIVED_DAYS));
    await daybit.importEvents(
      'lesson',
      rows(() => random() < 0.35),
    );
    await daybit.importEvents(
      'purchase',
      rows(() => random() < 0.03),
    );
    for (const [tag, share] of Object.entries({ vip: 0.08, ios: 0.45, newsletter: 0.3 }))
      await daybit.tags.add(tag, some(share));

    for (let ago = LIVED_DAYS - 1; ago >= 0; ago--) {
      // Midday, which no change of the clocks moves to another date.
      now = new Date(ago === 0 ? startedMs : Date.parse(nextDayAt) - (ago + 0.5) * DAY_MS);
      const present = people.filter(({ daysAgo }) => daysAgo.includes(ago));
      await Promise.all(present.map(({ id }) => daily.checkIn(id)));
      const menders = present.filter(
        ({ id, daysAgo }) => id !== VISITOR && !daysAgo.includes(ago + 1) && random() < 0.1,
      );
      await Promise.all(menders.map(({ id }) => daily.makeUp(id, dayOf(ago + 1))));
      if (ago === 10) await daily.makeUp(VISITOR, dayOf(11));
      if (ago === 6) await daily.grant(VISITOR, { points: 50 }, { note: 'A gift from the demo' });
    }
    await daybit.flush();
  } finally {
    await daybit.close();
  }
}

/** A heartbeat from a crowd that changes a little each time. */
export async function simulateHeartbeats(daybit: Daybit): Promise<void> {
  const crowd = await daybit.analytics.usersPage({ tag: 'ios' }, { limit: 120 });
  const beats = Object.entries({ app: 0.7, classroom: 0.2, web: 0.1 }).flatMap(([room, share]) =>
    crowd.users
      .filter(() => Math.random() < share)
      .map((user) => daybit.presence(room, { timeoutSeconds: 15 }).heartbeat(user)),
  );
  await Promise.all(beats);
}
