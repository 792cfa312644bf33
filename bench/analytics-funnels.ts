// A funnel, a drop-off and `inARow` against the retention triangle, over the same 30 days of 100 million slots.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { densities, store } from './analytics-days.js';
import { median, print, times, whole } from './measure.js';
import { startChild } from './rig.js';

const DAYS = 30;
const STEPS = ['login', 'cart', 'order'];
/** The funnel's `withinDays`, the drop-off's `length` and `inARow`. */
const WEEK = 7;
/** Enough for the days of all three events. */
const CACHE_BYTES = 1280 * 2 ** 20;

function ones(word) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The answers by the definitions, for 32 slots at a time. Each event's days are words, oldest first. */
function plainAnswers([logins, carts, orders]) {
  const funnel = [0, 0, 0];
  const dropOff = Array(WEEK).fill(0);
  let inARow = 0;
  for (let at = 0; at < logins[0].length; at++) {
    let [seen, regulars] = [0, 0];
    for (let first = 0; first < DAYS; first++) {
      const entered = logins[first][at] & ~seen;
      seen |= entered;
      let [carted, ordered] = [0, 0];
      for (let day = first; entered && day <= first + WEEK && day < DAYS; day++) {
        carted |= entered & carts[day][at];
        ordered |= carted & orders[day][at];
      }
      funnel[0] += ones(entered);
      funnel[1] += ones(carted);
      funnel[2] += ones(ordered);

      let going = first > 0 ? ~logins[first - 1][at] : -1;
      for (let day = 0; going && day < WEEK && first + day < DAYS; day++) {
        going &= logins[first + day][at];
        dropOff[day] += ones(going);
        if (day === WEEK - 1) regulars |= going;
      }
    }
    inARow += ones(regulars);
  }
  return { funnel, dropOff, inARow };
}

export async function funnels({ storage: newStorage, folder }) {
  const storages = {
    'MariaDB with Redis': await newStorage('funnels'),
    SQLite: { database: join(folder, 'funnels.db') },
  };
  const words = [];
  for (const event of STEPS) {
    const days = Array.from({ length: DAYS }, densities['25%']);
    for (const storage of Object.values(storages)) await store(storage, days, event);
    words.push(days.map(({ bits }) => new Int32Array(bits.buffer)).reverse());
  }
  const expected = plainAnswers(words);

  const rows = [['', 'cached ms', 'of the triangle', 'processor ms', 'stall ms']];
  for (const [label, storage] of Object.entries(storages)) {
    const settings = { storage, cacheBytes: CACHE_BYTES, days: DAYS, steps: STEPS, week: WEEK };
    const { message: results, stop } = await startChild('analytics-funnels-side.ts', settings);
    await stop();
    const medianOf = (report, field) => median(results[report].map((run) => run[field]));
    for (const [report, runs] of Object.entries(results)) {
      if (report in expected) for (const { answer } of runs) assert.deepEqual(answer, expected[report]);
      rows.push([
        `${report}: ${label}`,
        whole(medianOf(report, 'ms')),
        times(medianOf(report, 'ms') / medianOf('triangle', 'ms')),
        whole(medianOf(report, 'processorMs')),
        whole(Math.max(...runs.map(({ stallMs }) => stallMs))),
      ]);
    }
  }
  print('30 days of 100,000,000 synthetic slots at 25% density, cached', rows);
}
