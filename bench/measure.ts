export const ROUNDS = 3;
export const IN_FLIGHT = 512;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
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

export function print(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => `${row[column] ?? ''}`.length)));
  const line = (row) =>
    row.map((cell, column) => (column ? `${cell}`.padStart(widths[column]) : cell.padEnd(widths[0]))).join('   ');
  console.log(`\n${title}\n${rows.map((row) => `  ${line(row)}`).join('\n')}`);
}

/** Each contender's median rate, and its ratio to the first. */
export function printRates(title, results) {
  const [baseline] = Object.values(results).map(median);
  const rows = Object.entries(results).map(([name, rates]) => [
    name,
    whole(median(rates)),
    times(median(rates) / baseline),
    rates.map(whole).join(' '),
  ]);
  print(title, [['', 'a second', 'ratio', 'rounds'], ...rows]);
}
