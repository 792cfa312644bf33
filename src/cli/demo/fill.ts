// Puts the invented year into a database, through the public library.

import { type Daybit, type DayRow, openDaybit } from '../../index.js';
import { DAY_MS } from '../../time/days.js';
import { DAYS, inventPeople, type Person, seededRandom, VISITOR, visitor } from './people.js';
import * as programs from './programs.js';
import { ADMIN, doSupportWork } from './support.js';

/** The latest days are real check-ins, so that there are ledgers, freezes and make-ups. Earlier ones are imported. */
const PLAYED_DAYS = 14;

interface Population {
  people: Person[];
  /** Those who also use the programs beside `daily`. */
  keen: Person[];
  dayOf: programs.DayOf;
  random(): number;
}

function datesFrom(today: string): programs.DayOf {
  const dateOf: programs.DayOf = (ago) => new Date(Date.parse(today) - ago * DAY_MS).toISOString().slice(0, 10);
  const known = Array.from({ length: DAYS }, (_, ago) => dateOf(ago));
  return (ago) => known[ago] ?? dateOf(ago);
}

async function importPast(daybit: Daybit, { people, keen, dayOf, random }: Population): Promise<void> {
  const rows = (some: Person[], keep: (ago: number) => boolean): DayRow[] =>
    some.flatMap(({ id, daysAgo }) => daysAgo.filter(keep).map((ago) => ({ user: id, day: dayOf(ago) })));
  await daybit.program('daily').importDays(rows(people, (ago) => ago >= PLAYED_DAYS));
  await daybit.program('study').importDays(rows(keen, (ago) => ago >= PLAYED_DAYS && ago < 90 && random() < 0.8));
  for (const [event, share] of Object.entries({ lesson: 0.35, purchase: 0.03 }))
    await daybit.importEvents(
      event,
      rows(people, () => random() < share),
    );
  for (const [tag, share] of Object.entries({ vip: 0.08, ios: 0.45, newsletter: 0.3 }))
    await daybit.tags.add(
      tag,
      people.filter(() => random() < share).map(({ id }) => id),
    );
  await daybit.tags.add('vip', [VISITOR]);
}

async function playDay(daybit: Daybit, { people, keen, dayOf, random }: Population, ago: number): Promise<void> {
  const daily = daybit.program('daily');
  const came = ({ daysAgo }: Person): boolean => daysAgo.includes(ago);
  const present = people.filter(came);
  const keenToday = keen.filter(came);
  await Promise.all(present.map(({ id }) => daily.checkIn(id)));
  await Promise.all(
    keenToday.map(({ id }) => daybit.program('study').progress(id, Math.ceil(programs.STUDY_GOAL * (0.8 + random())))),
  );
  if (ago <= programs.FESTIVAL_DAYS_AGO)
    await Promise.all(keenToday.map(({ id }) => daybit.program('festival').checkIn(id)));

  const others = present.filter(({ id }) => id !== VISITOR);
  const makingUp = others.filter(({ daysAgo }) => !daysAgo.includes(ago + 1) && random() < 0.1);
  await Promise.all(makingUp.map(({ id }) => daily.makeUp(id, dayOf(ago + 1))));
  await Promise.all(others.filter(() => random() < 0.06).map(({ id }) => daily.spend(id, { points: 50 })));
  await doSupportWork(daybit, ago, dayOf);
}

export async function fill(database: string, timeZone: string): Promise<void> {
  const startedMs = Date.now();
  // Opening a new database saves version 1 of `daily`, so the clock must be earlier than for any other version.
  let now = new Date(startedMs - DAYS * DAY_MS);
  const daybit = await openDaybit({ database, timeZone, now: () => now });
  try {
    now = new Date(startedMs);
    const { today, nextDayAt } = await daybit.program('daily').status(VISITOR);
    // Sets the clock to midday, which no change to or from summer time moves to another date.
    const goBack = (ago: number): void => {
      now = new Date(ago === 0 ? startedMs : Date.parse(nextDayAt) - (ago + 0.5) * DAY_MS);
    };
    const [dayOf, random] = [datesFrom(today), seededRandom()];
    const people = [...inventPeople(random, new Date(today).getUTCDay()), visitor];
    const population = { people, keen: people.filter(({ id }) => id === VISITOR || random() < 0.15), dayOf, random };

    goBack(PLAYED_DAYS);
    await daybit.programs.put('daily', programs.firstDaily, ADMIN);
    await daybit.programs.put('festival', programs.festival(dayOf), ADMIN);
    await daybit.programs.put('study', programs.study, ADMIN);
    // The imported events reach up to today, and an import refuses future days, so the clock must be at the present.
    goBack(0);
    await importPast(daybit, population);
    for (let ago = PLAYED_DAYS - 1; ago >= 0; ago--) {
      goBack(ago);
      if (ago === 9) await daybit.programs.put('daily', programs.daily, ADMIN);
      await playDay(daybit, population, ago);
    }
    await daybit.program('study').progress(VISITOR, programs.STUDY_GOAL * 0.6);
    await daybit.flush();
  } finally {
    await daybit.close();
  }
}

/** A heartbeat from a crowd that changes a little each time. */
export async function simulateHeartbeats(daybit: Daybit): Promise<void> {
  const crowd = await daybit.analytics.usersPage({ tag: 'ios' }, { limit: 120 });
  const heartbeats = Object.entries({ app: 0.7, classroom: 0.2, web: 0.1 }).flatMap(([room, share]) =>
    crowd.users
      .filter(() => Math.random() < share)
      .map((user) => daybit.presence(room, { timeoutSeconds: 15 }).heartbeat(user)),
  );
  await Promise.all(heartbeats);
}
