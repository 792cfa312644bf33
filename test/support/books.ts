import { expect } from 'vitest';
import { collect } from './scenario.js';

/** Every page of a range, joined. `between` runs after each. */
export async function pagedEntries(program, query, between = () => {}) {
  const items = [];
  for (let cursor; cursor !== null; ) {
    const page = await program.entriesPage({ ...query, cursor });
    items.push(...page.entries);
    cursor = page.nextCursor;
    await between(items.length);
  }
  return items;
}

/** Expects each day's entries to add up to each of that day's rows, and gives both. */
async function reconcile(daybit, program, range) {
  const items = await collect(daybit.program(program).entries(range));
  const rows = await daybit.analytics.rewards({ program, ...range });
  const [listed, reported] = [{}, {}];
  for (const { bookedOn, entry } of items)
    for (const { asset, amount } of entry.changes) {
      listed[`${bookedOn} ${asset}`] = (listed[`${bookedOn} ${asset}`] ?? 0) + amount;
      reported[`${bookedOn} ${asset}`] = 0;
    }
  for (const { period, asset, opening, issued, refunded, spent, expired, takenBack, erased, outstanding } of rows) {
    const moved = issued + refunded - spent - expired - takenBack - erased;
    expect(outstanding).toBe(opening === null ? null : opening + moved);
    listed[`${period} ${asset}`] ??= 0;
    reported[`${period} ${asset}`] = moved;
  }
  expect(listed).toEqual(reported);
  return { items, rows };
}

/** Reconciles a range, and gives the rows' sums by asset. */
export async function addingUp(daybit, program, range) {
  const sums = {};
  for (const row of (await reconcile(daybit, program, range)).rows) {
    sums[row.asset] ??= { issued: 0, spent: 0, expired: 0, erased: 0 };
    for (const movement of Object.keys(sums[row.asset])) sums[row.asset][movement] += row[movement];
  }
  return sums;
}

/** Reconciles a range, and expects the same entries in pages and day by day. Gives the entries. */
export async function expectBooksToAddUp(daybit, program, range) {
  const { items } = await reconcile(daybit, program, range);
  const days = items.map(({ bookedOn }) => bookedOn);
  expect(days).toEqual(days.toSorted());
  expect(await pagedEntries(daybit.program(program), { ...range, limit: 3 })).toEqual(items);
  for (const day of new Set(days)) {
    const ofDay = await collect(daybit.program(program).entries({ from: day, to: day }));
    expect(ofDay).toEqual(items.filter(({ bookedOn }) => bookedOn === day));
  }
  return items;
}

/** Such as `03-01 p mei grant +5 points`. */
export const lineOf = ({ bookedOn, program, user, entry }) =>
  [
    bookedOn.slice(5),
    program,
    String(user),
    entry.kind,
    ...entry.changes.map(({ asset, amount }) => `${amount > 0 ? '+' : ''}${amount} ${asset}`),
  ].join(' ');

/** An item of `entries` in one line. */
export const summaryOf = ({ bookedOn, program, entry: { kind, changes } }) =>
  [bookedOn, program, kind, ...changes.flatMap(({ asset, amount }) => [asset, amount])].join(' ');

export const erasedIn = async (program, range) =>
  (await collect(program.entries(range))).filter(({ user }) => user === null).map(summaryOf);
