// Synthetic users with 19-digit ids, and their histories.
import assert from 'node:assert/strict';
import { openDaybit } from '../dist/index.js';

export const DAY_MS = 86_400_000;
export const TODAY = Date.UTC(2026, 5, 20) / DAY_MS;

export const RULES = {
  rewards: [{ id: 'week', count: 'streak', steps: [1, 2, 3, 4, 5, 6, 20].map((points) => ({ points })) }],
};

export const textOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);

/** A seeded hash, from 0 to 1. */
export function chance(a, b = 0) {
  const mixed = Math.imul(a ^ Math.imul(b + 1, 0x9e3779b1), 0x85ebca6b);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
}

export function idOf(index) {
  return `17${String(Math.floor(chance(index) * 1e9)).padStart(9, '0')}${String(index).padStart(8, '0')}`;
}

/** Every index once, in an order that has nothing to do with ids or slots. */
export function shuffled(users) {
  const indexes = Array.from({ length: users }, (_, index) => index);
  for (let last = users - 1; last > 0; last--) {
    const other = Math.floor(chance(last, 999) * (last + 1));
    [indexes[last], indexes[other]] = [indexes[other], indexes[last]];
  }
  return indexes;
}

/** Each user came on each of the `days` before today with the chance `density`. */
export function historyOf(index, { days, density }) {
  return Array.from({ length: days }, (_, back) => TODAY - days + back).filter((day) => chance(index, day) < density);
}

/** Daybit with the program `p`, its worker running, and a clock that stands at noon of `clock.day`. */
export async function openWithClock(storage, clock, open = openDaybit) {
  const daybit = await open({
    ...storage,
    now: () => new Date((clock.day + 0.5) * DAY_MS),
    onError: console.error,
  });
  await daybit.programs.put('p', RULES);
  daybit.startWorker();
  return { daybit, p: daybit.program('p') };
}

export function seed(p, population, from = 0) {
  const texts = new Map(historyOf(0, { ...population, density: 1 }).map((day) => [day, textOf(day)]));
  function* rows() {
    for (let index = from; index < population.users; index++) {
      const user = idOf(index);
      for (const day of historyOf(index, population)) yield { user, day: texts.get(day) };
    }
  }
  return p.importDays(rows());
}

export async function checkIn(p, user, options) {
  assert.equal((await p.checkIn(user, options)).outcome, 'recorded');
}
