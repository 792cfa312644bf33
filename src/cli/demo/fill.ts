// Puts the invented year into a database, through the library.

import { open } from '../../daybit.js';
import type { Daybit, DayRow } from '../../index.js';
import { DAY_MS } from '../../time/days.js';
import { type Crowd, checkInCrowd, earnAndSpend, PLAYED_DAYS } from './crowd.js';
import { DAYS, inventPeople, PEOPLE, type Person, seededRandom } from './people.js';
import * as programs from './programs.js';
import { ADMIN, doSupportWork } from './support.js';
import { playVisitor, VISITOR, visitor } from './visitor.js';

/** When some users' points were brought over from another system. */
const MOVED_DAYS_AGO = 45;
const BOOSTS_DAYS_AGO = 9;

interface FillOptions {
  database: string;
  timeZone: string;
  startedMs?: number;
  headcount?: number;
}

function datesFrom(today: string): programs.DayOf {
  const dateOf: programs.DayOf = (ago) => new Date(Date.parse(today) - ago * DAY_MS).toISOString().slice(0, 10);
  const known = Array.from({ length: DAYS }, (_, ago) => dateOf(ago));
  return (ago) => known[ago] ?? dateOf(ago);
}

async function importPast(daybit: Daybit, { people, keen, dayOf, random }: Crowd): Promise<void> {
  const rows = (some: Person[], daysOf: (person: Person) => number[]): DayRow[] =>
    some.flatMap((person) => daysOf(person).map((ago) => ({ user: person.id, day: dayOf(ago) })));
  const unplayed = ({ checkIns }: Person): number[] => checkIns.filter((ago) => ago >= PLAYED_DAYS);
  await daybit.program('daily').importDays(rows(people, unplayed));
  await daybit
    .program('study')
    .importDays(rows(keen, (person) => unplayed(person).filter((ago) => ago < 90 && random() < 0.8)));
  const events: Record<string, (person: Person) => number[]> = {
    signup: ({ signedUp }) => [signedUp],
    lesson: ({ lessons }) => lessons,
    purchase: ({ orders }) => orders,
  };
  for (const [event, daysOf] of Object.entries(events)) await daybit.importEvents(event, rows(people, daysOf));
  for (const [tag, share] of Object.entries({ vip: 0.08, ios: 0.45, newsletter: 0.3 }))
    await daybit.tags.add(
      tag,
      people.filter(() => random() < share).map(({ id }) => id),
    );
  await daybit.tags.add('vip', [VISITOR]);
}

/** These users have stayed away since, so their points are the books' opening balance, and lapse day by day. */
async function openOldBalances(daybit: Daybit, { people, dayOf, random }: Crowd): Promise<void> {
  const gone = people.filter(({ checkIns }) => (checkIns.at(-1) ?? 0) > MOVED_DAYS_AGO && random() < 0.2);
  await Promise.all(
    gone.map(({ id }) => {
      const [points, lastDay] = [50 + Math.floor(300 * random()), dayOf(Math.floor(50 * random()) - 15)];
      return daybit.program('daily').openBalances(id, { points }, { ...ADMIN, lastDay });
    }),
  );
}

export async function fill(options: FillOptions): Promise<void> {
  const { database, timeZone, startedMs = Date.now(), headcount = PEOPLE } = options;
  // Opening a new database saves version 1 of `daily`, so the clock must be earlier than for any other version.
  let now = new Date(startedMs - DAYS * DAY_MS);
  const luck = seededRandom();
  const daybit = await open(
    { database, timeZone, now: () => now },
    { mayUpgrade: true, randomInt: (bound) => Math.floor(luck() * bound) },
  );
  try {
    now = new Date(startedMs);
    const daily = daybit.program('daily');
    const { today, nextDayAt } = await daily.status(VISITOR);
    // Sets the clock to midday, which no change to or from summer time moves to another date.
    const goBack = (ago: number): void => {
      now = new Date(ago === 0 ? startedMs : Date.parse(nextDayAt) - (ago + 0.5) * DAY_MS);
    };
    const [dayOf, random] = [datesFrom(today), seededRandom()];
    const people = [...inventPeople(headcount, random, new Date(today).getUTCDay()), visitor];
    const crowd = { people, keen: people.filter(({ id }) => id === VISITOR || random() < 0.15), dayOf, random };

    goBack(MOVED_DAYS_AGO);
    await daybit.programs.put('daily', programs.firstDaily, ADMIN);
    await daybit.programs.put('festival', programs.festival(dayOf), ADMIN);
    await daybit.programs.put('study', programs.study, ADMIN);
    // The imported events reach up to today, and an import refuses future days, so the clock must be at the present.
    goBack(0);
    await importPast(daybit, crowd);
    goBack(MOVED_DAYS_AGO);
    await openOldBalances(daybit, crowd);
    for (let ago = PLAYED_DAYS - 1; ago >= 0; ago--) {
      goBack(ago);
      if (ago === BOOSTS_DAYS_AGO) await daybit.programs.put('daily', programs.daily, ADMIN);
      await checkInCrowd(daybit, crowd, ago);
      await playVisitor(daily, ago, dayOf);
      await earnAndSpend(daily, crowd, ago);
      await doSupportWork(daybit, ago, dayOf);
    }
    await daybit.program('study').progress(VISITOR, programs.STUDY_GOAL * 0.6);
    await daybit.flush();
  } finally {
    await daybit.close();
  }
}
