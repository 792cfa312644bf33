// Reports over 100 million slots.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { densities, store } from './analytics-days.js';
import { contest, median, print, timed, times, whole } from './measure.js';
import { startChild } from './rig.js';

/** They end today, which no union holds, and start on a day on which none does. No 30 days take more rows. */
const DAYS = 30;
/** A year of so many shards is still larger than the cache. */
const FEW_SHARDS = 16;
/** In each round the recipe runs, and then a new process on each database. The short report is the noisier. */
const ROUNDS = { actives: 5, triangle: 3 };
const CACHE_BYTES = 512 * 2 ** 20;

const highest = (runs, field) => Math.max(...runs.map((run) => run[field]));

async function inOwnProcess(settings) {
  const { message, stop } = await startChild('analytics-reports.ts', {
    days: DAYS,
    cacheBytes: CACHE_BYTES,
    warmRounds: 5,
    ...settings,
  });
  await stop();
  return message;
}

function classicReports(redis) {
  const keys = Array.from({ length: DAYS }, (_, index) => `dau:${DAYS - 1 - index}`);
  const count = (operation, some) => redis.bitop(operation, 'result', ...some).then(() => redis.bitcount('result'));
  return {
    actives: () => count('OR', keys),
    async triangle() {
      const cohorts = [];
      for (const [index, key] of keys.entries()) {
        cohorts.push([await redis.bitcount(key)]);
        for (const later of keys.slice(index + 1)) cohorts[index].push(await count('AND', [key, later]));
      }
      return cohorts;
    },
  };
}

/** The longest command that Redis ran during `work`, in milliseconds; 0 if all were under 0.1. */
async function longestCommand(redis, work) {
  await redis.config('SET', 'slowlog-log-slower-than', 100, 'slowlog-max-len', 100_000);
  await redis.slowlog('RESET');
  const result = await work();
  return {
    ...result,
    commandMs: Math.max(0, ...(await redis.slowlog('GET', 100_000)).map(([, , microseconds]) => microseconds / 1000)),
  };
}

export async function analytics({ storage: newStorage, folder, defer }) {
  for (const [density, makeDay] of Object.entries(densities)) {
    const name = `reports_${density.replace(/\D/g, '')}`;
    const storages = { 'MariaDB with Redis': await newStorage(name), SQLite: { database: join(folder, `${name}.db`) } };
    const redis = new Redis(storages['MariaDB with Redis'].redis);
    defer(() => redis.disconnect());
    const days = Array.from({ length: DAYS }, makeDay);
    for (const [back, { bits }] of days.entries()) await redis.set(`dau:${back}`, bits);
    for (const storage of Object.values(storages)) await store(storage, days);

    const rows = [['', 'cached ms', 'faster', 'cold ms', 'faster', 'stall ms', 'Redis ms', 'peak MB']];
    for (const [report, run] of Object.entries(classicReports(redis))) {
      const daybits = Object.entries(storages).map(([label, storage]) => [
        label,
        () => longestCommand(redis, () => inOwnProcess({ storage, report })),
      ]);
      const { recipe, ...results } = await contest(
        { recipe: () => longestCommand(redis, () => timed(run)), ...Object.fromEntries(daybits) },
        ROUNDS[report],
      );
      const ms = median(recipe.map((round) => round.ms));
      const recipeCommandMs = highest(recipe, 'commandMs');
      rows.push([`${report}: BITOP and BITCOUNT`, whole(ms), '', '', '', '', recipeCommandMs.toFixed(1), '']);
      for (const [label, runs] of Object.entries(results)) {
        for (const { answer } of runs) assert.deepEqual(answer, recipe[0].result);
        const [warmMs, coldMs] = ['warmMs', 'coldMs'].map((field) => median(runs.map((one) => one[field])));
        const [stallMs, commandMs, peakMb] = ['stallMs', 'commandMs', 'peakMb'].map((field) => highest(runs, field));
        rows.push([
          `${report}: ${label}`,
          whole(warmMs),
          times(ms / warmMs),
          whole(coldMs),
          times(ms / coldMs),
          whole(stallMs),
          commandMs.toFixed(1),
          whole(peakMb),
        ]);
      }
    }
    const live = await longestCommand(redis, () =>
      inOwnProcess({ storage: storages['MariaDB with Redis'], report: 'today' }),
    );
    assert.equal(live.answer, await redis.bitcount('dau:0'));
    rows.push([
      "today's count: from Redis",
      whole(live.warmMs),
      '',
      whole(live.coldMs),
      '',
      whole(live.stallMs),
      live.commandMs.toFixed(1),
      whole(live.peakMb),
    ]);
    print(`30 days of 100,000,000 synthetic slots at ${density} density, with a cache of 537 MB`, rows);
    if (density !== '25%') continue;
    await overAYear(storages.SQLite, days);
    await everyReport({ MariaDB: await newStorage('year'), SQLite: { database: join(folder, 'year.db') } }, days);
  }
}

const yearOf = (month) => Array.from({ length: 365 }, (_, back) => month[back % DAYS]);

async function overAYear(storage, month) {
  await store(storage, yearOf(month));
  const rows = [['', 'seconds', 'stall ms', 'peak MB']];
  for (const [report, cacheBytes] of [
    ['actives', CACHE_BYTES],
    ['daily', CACHE_BYTES / 4],
    ['triangle', CACHE_BYTES],
  ]) {
    const { coldMs, stallMs, peakMb } = await inOwnProcess({ storage, report, days: 365, cacheBytes, warmRounds: 0 });
    rows.push([
      `${report}, cache of ${whole(cacheBytes / 1e6)} MB`,
      (coldMs / 1000).toFixed(1),
      whole(stallMs),
      whole(peakMb),
    ]);
  }
  print('A year of such days (4.6 GB) on SQLite', rows);
}

async function everyReport(storages, month) {
  const year = yearOf(month.map(({ shards }) => ({ shards: shards.slice(0, FEW_SHARDS) })));
  for (const storage of Object.values(storages)) await store(storage, year);
  const rows = [['', ...Object.keys(storages).flatMap((label) => [`${label}: seconds`, 'stall ms'])]];
  for (const report of ['actives', 'regulars', 'daily', 'monthly', 'rolling', 'lifecycle', 'frequency', 'retention']) {
    const row = [report];
    for (const { database } of Object.values(storages)) {
      const { coldMs, stallMs } = await inOwnProcess({ storage: { database }, report, days: 365, warmRounds: 0 });
      row.push((coldMs / 1000).toFixed(1), whole(stallMs));
    }
    rows.push(row);
  }
  print(`Every report over a year of ${FEW_SHARDS} such shards`, rows);
}
