// Invented users: more join each month, most drift away, and weekends are quieter.
const PEOPLE = 2500;
export const DAYS = 365;
const WEEKDAY_PULL = [0.72, 1, 1, 0.98, 0.96, 0.9, 0.7];

export interface Person {
  id: string;
  /** The days on which they came, counted back from today, oldest first. */
  daysAgo: number[];
}

export const VISITOR = 'demo-you';
const VISITOR_MISSED = [3, 4, 11, 41, 42, 43, 77, 130, 131];

/** The sample page's user, who has not checked in today and has a day to make up. */
export const visitor: Person = {
  id: VISITOR,
  daysAgo: Array.from({ length: 200 }, (_, index) => 200 - index).filter((ago) => !VISITOR_MISSED.includes(ago)),
};

/** The Lehmer generator, so that every demo has the same people. */
export function seededRandom(): () => number {
  let state = 20_240_229;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** `weekday` is today's, with 0 for Sunday. */
export function inventPeople(random: () => number, weekday: number): Person[] {
  return Array.from({ length: PEOPLE }, (_, index) => {
    const joined = Math.floor((DAYS - 1) * (1 - ((index + random()) / PEOPLE) ** 0.62));
    const devotion = random() ** 2;
    const halfLifeDays = 3 + 900 * devotion ** 3;
    const daysAgo = [joined];
    for (let ago = joined - 1; ago >= 0; ago--) {
      const interest = (0.4 + 0.6 * devotion) * 0.5 ** ((joined - ago) / halfLifeDays) + 0.01;
      const pull = WEEKDAY_PULL[(weekday + 7 * DAYS - ago) % 7] ?? 1;
      const isHabit = devotion > 0.88 && daysAgo.at(-1) === ago + 1;
      if (random() < (isHabit ? 0.98 : interest * pull)) daysAgo.push(ago);
    }
    return { id: `demo-${String(index + 1).padStart(4, '0')}`, daysAgo };
  });
}
