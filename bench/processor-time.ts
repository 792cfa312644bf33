import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** Linux counts in hundredths of a second. */
const TICK_MICROSECONDS = 10_000;

function statOf(pid) {
  try {
    // The fields after the name, which can hold spaces.
    const fields = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1).split(' ').map(Number);
    return { pid: Number(pid), parent: fields[1], ticks: fields[11] + fields[12] + fields[13] + fields[14] };
  } catch {
    return [];
  }
}

/** The microseconds that each of these processes has run so far, with its children. Zeros without `/proc`. */
export function processorTimes(pids) {
  const all = existsSync('/proc') ? readdirSync('/proc').filter(Number).flatMap(statOf) : [];
  return pids.map((one) =>
    all.reduce(
      (sum, { pid, parent, ticks }) => sum + (pid === one || parent === one ? ticks * TICK_MICROSECONDS : 0),
      0,
    ),
  );
}
