import { expect } from 'vitest';
import { collect } from './scenario.js';

/** An item of `entries` in one line. */
export const summaryOf = ({ bookedOn, program, entry: { kind, changes } }) =>
  [bookedOn, program, kind, ...changes.flatMap(({ asset, amount }) => [asset, amount])].join(' ');

export const erasedIn = async (program, range) =>
  (await collect(program.entries(range))).filter(({ user }) => user === null).map(summaryOf);

/** Expects the entries of each day to add up to its rows of the report, but for freezes. Gives the rows' sums by asset. */
export async function addingUp(daybit, program, range) {
  await daybit.flush();
  const [differences, sums] = [{}, {}];
  const add = (to, key, amount) => Object.assign(to, { [key]: (to[key] ?? 0) + amount });
  for (const { bookedOn, entry } of await collect(daybit.program(program).entries(range)))
    for (const { asset, amount } of entry.changes) add(differences, `${bookedOn} ${asset}`, amount);
  for (const row of await daybit.analytics.rewards({ program, ...range })) {
    add(differences, `${row.period} ${row.asset}`, row.opening - row.outstanding);
    sums[row.asset] ??= {};
    for (const movement of ['issued', 'spent', 'expired', 'erased']) add(sums[row.asset], movement, row[movement]);
  }
  expect(Object.entries(differences).filter(([key, amount]) => amount !== 0 && !key.endsWith(' freezes'))).toEqual([]);
  return sums;
}
