import { expect, test } from 'vitest';
import { open } from './storage.js';

const DAY_MS = 86_400_000;

export const addDays = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
export const daysFrom = (from, to) =>
  Array.from({ length: (Date.parse(to) - Date.parse(from)) / DAY_MS + 1 }, (_, n) => addDays(from, n));
export const rowsFor = (daysByUser) =>
  Object.entries(daysByUser).flatMap(([user, days]) => days.map((day) => ({ user, day })));
/** The ids u0, u1 and so on. */
export const crowd = (size, prefix = 'u') => Array.from({ length: size }, (_, index) => `${prefix}${index}`);

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const rejectsWith = (promise, code, message = /./) =>
  expect(promise).rejects.toMatchObject({ name: 'DaybitError', code, message: expect.stringMatching(message) });

/** Opens Daybit with the program `p` and a clock that the test moves. A bare day means its noon in UTC. */
export async function stage(storage, rules = {}, more = {}) {
  let now = new Date('2026-01-01T12:00:00Z');
  const options = { ...(await storage.fresh()), now: () => now, ...more };
  const daybit = await open(options);
  await daybit.programs.put('p', rules);
  const p = daybit.program('p');
  const clock = (when) => {
    now = new Date(when.length === 10 ? `${when}T12:00:00Z` : when);
  };
  /** Checks the user in at each time, and gives the last result. */
  const tap = async (user, ...times) => {
    let result;
    for (const when of times.flat()) {
      clock(when);
      result = await p.checkIn(user);
    }
    return result;
  };
  const marks = async (user, from, to) =>
    (await p.calendar(user, from.slice(0, 7))).days
      .filter(({ day }) => day >= from && day <= to)
      .map(({ mark }) => mark);
  return { daybit, p, clock, tap, marks, options };
}

/** Gives `scenario(name, rules, body)`: a test on a stage, after which `verify` must find nothing wrong. */
export const scenariosOn = (storage) => (name, rules, body) =>
  test(name, async () => {
    const staged = await stage(storage, rules);
    await body(staged);
    expect((await staged.daybit.verify()).problems).toEqual([]);
  });
