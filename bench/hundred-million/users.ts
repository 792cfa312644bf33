// The users, and what Daybit must answer about them. All of it follows from a user's index, so nothing is kept for each.
import { chance, DAY_MS, openWithClock, textOf } from '../population.js';

/** The last of a month, so that the 30 days before it lie in that month. */
export const TODAY = Date.UTC(2026, 6, 31) / DAY_MS;
export const DAYS = 30;
const DAY_TEXTS = Array.from({ length: DAYS }, (_, day) => textOf(TODAY - DAYS + day));

const INDEX_BITS = 28;
export const MOST_USERS = 2 ** INDEX_BITS;
/** Enough for a measurement or two. */
export const FEWEST_USERS = 1_000_000;

export const openOn = (storage) => openWithClock(storage, { day: TODAY });

/** 19 digits, which ascend with gaps, as those of a table's export do. */
export function idOf(index) {
  return `17${String(index).padStart(9, '0')}${String(Math.floor(chance(index) * 1e8)).padStart(8, '0')}`;
}

/** A user came on two different days out of the 30, which are numbered from 0. */
const oneDayOf = (index) => Math.floor(chance(index, 1) * DAYS);
const otherDayOf = (index) => (oneDayOf(index) + 1 + Math.floor(chance(index, 2) * (DAYS - 1))) % DAYS;

export function* rowsOf(from, to) {
  for (let index = from; index < to; index++) {
    const user = idOf(index);
    yield { user, day: DAY_TEXTS[oneDayOf(index)] };
    yield { user, day: DAY_TEXTS[otherDayOf(index)] };
  }
}

/** The streak that a check-in today gives. */
export function streakOf(index) {
  const came = (day) => day === oneDayOf(index) || day === otherDayOf(index);
  return came(DAYS - 1) ? 2 + Number(came(DAYS - 2)) : 1;
}

/** The answers of the reports, counted without Daybit. */
export function expectedReports(users) {
  const byDays = Array.from({ length: DAYS }, () => Array(DAYS).fill(0));
  for (let index = 0; index < users; index++) {
    const [one, other] = [oneDayOf(index), otherDayOf(index)];
    byDays[Math.min(one, other)][Math.max(one, other)]++;
  }
  const count = (isCounted) =>
    byDays
      .flatMap((row, first) => row.filter((_, last) => isCounted(first, last)))
      .reduce((sum, some) => sum + some, 0);
  return {
    actives: (days) => count((_, last) => last >= DAYS - days),
    triangle: byDays.map((row, day) => [count((first, last) => first === day || last === day), ...row.slice(day + 1)]),
  };
}

/** Shuffles the numbers below `MOST_USERS`. Each step can be undone, so no two give the same result. */
function shuffledIndex(position) {
  let index = position;
  for (const odd of [0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f]) {
    index = Math.imul(index, odd) & (MOST_USERS - 1);
    index ^= index >>> (INDEX_BITS / 2);
  }
  return index;
}

/**
 * The next indexes in a random order of all users, which moves `deck.dealt` on. The order is the same for every number of users,
 * so nobody is dealt twice even if more were imported meanwhile.
 */
export function deal(deck, count) {
  const indexes = [];
  while (indexes.length < count) {
    if (deck.dealt >= MOST_USERS)
      throw new Error('Measurements have used up the users. Delete the data, and import again.');
    const index = shuffledIndex(deck.dealt++);
    if (index < deck.users) indexes.push(index);
  }
  return indexes;
}
