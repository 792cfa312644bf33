export const ROUNDS = 3;
export const IN_FLIGHT = 512;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
/** The rate over several equal shares of calls together. */
export const meanRate = (rates) => rates.length / rates.reduce((seconds, rate) => seconds + 1 / rate, 0);
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const whole = (value) => Math.round(value).toLocaleString('en');
export const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

/** Calls `call` for each item, with so many calls in flight. */
export async function drive(items, inFlight, call) {
  let next = 0;
  const caller = async (_, number) => {
    while (next < items.length) await call(items[next++], number);
  };
  await Promise.all(Array.from({ length: inFlight }, caller));
}

/** Calls a second. The clock stops when `settle` has resolved. */
export async function rateOf(items, inFlight, call, settle = () => {}) {
  const { ms } = await timed(() => drive(items, inFlight, call).then(settle));
  return (items.length / ms) * 1000;
}

/** Runs the contenders in turn, round after round, so that a slow spell of the machine meets them all. */
export async function contest(contenders, rounds = ROUNDS) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) results[name].push(await run(round));
  }
  return results;
}

/**
 * The same in short turns, for a difference that is smaller than the machine's drift. `run(round, turn)` gives a rate over an
 * equal share of the round's calls.
 */
export async function closeContest(contenders, rounds, turns) {
  const results = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    const inRound = Object.entries(contenders).map(([name, run]) => [name, (turn) => run(round, turn)]);
    for (const [name, rates] of Object.entries(await contest(Object.fromEntries(inRound), turns)))
      results[name].push(meanRate(rates));
  }
  return results;
}

export function print(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => `${row[column] ?? ''}`.length)));
  const line = (row) =>
    row.map((cell, column) => (column ? `${cell}`.padStart(widths[column]) : cell.padEnd(widths[0]))).join('   ');
  console.log(`\n${title}\n${rows.map((row) => `  ${line(row)}`).join('\n')}`);
}

/** Each contender's rate over its rounds, and its ratio to the first. */
export function printRates(title, results, overall = median) {
  const [baseline] = Object.values(results).map(overall);
  const rows = Object.entries(results).map(([name, rates]) => [
    name,
    whole(overall(rates)),
    times(overall(rates) / baseline),
    rates.map(whole).join(' '),
  ]);
  print(title, [['', 'a second', 'ratio', 'rounds'], ...rows]);
}
