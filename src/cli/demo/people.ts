// Invented users: more sign up each month, some never check in, most drift away, and weekends are quieter.
export const PEOPLE = 2500;
export const DAYS = 365;
const WEEKDAY_PULL = [0.72, 1, 1, 0.98, 0.96, 0.9, 0.7];
/** The share of sign-ups who never check in. */
const NEVER_START = 0.3;

/** Days are counted back from today, and listed oldest first. */
export interface Person {
  id: string;
  signedUp: number;
  checkIns: number[];
  lessons: number[];
  orders: number[];
}

/** The Lehmer generator, so that every demo has the same people and the same prizes. */
export function seededRandom(): () => number {
  let state = 20_240_229;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function inventCheckIns(random: () => number, weekday: number, first: number): number[] {
  const devotion = random() ** 2;
  const halfLifeDays = 3 + 900 * devotion ** 3;
  const days = [first];
  for (let ago = first - 1; ago >= 0; ago--) {
    const interest = (0.4 + 0.6 * devotion) * 0.5 ** ((first - ago) / halfLifeDays) + 0.01;
    const pull = WEEKDAY_PULL[(weekday + 7 * DAYS - ago) % 7] ?? 1;
    const isHabit = devotion > 0.88 && days.at(-1) === ago + 1;
    if (random() < (isHabit ? 0.98 : interest * pull)) days.push(ago);
  }
  return days;
}

/** `weekday` is today's, with 0 for Sunday. */
export function inventPeople(count: number, random: () => number, weekday: number): Person[] {
  return Array.from({ length: count }, (_, index) => {
    const signedUp = Math.floor((DAYS - 1) * (1 - ((index + random()) / count) ** 0.62));
    const checkIns = random() < NEVER_START ? [] : inventCheckIns(random, weekday, signedUp);
    // Those who take lessons order more, so that a funnel through both has a last step.
    const lessons = random() < 0.7 ? checkIns.filter(() => random() < 0.45) : [];
    const orders = checkIns.filter((ago) => random() < (lessons.includes(ago) ? 0.14 : 0.01));
    return { id: `demo-${String(index + 1).padStart(4, '0')}`, signedUp, checkIns, lessons, orders };
  });
}
