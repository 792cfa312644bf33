import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { workbook } from '../test/support/workbook.js';
import { storages } from './builds.js';
import { dealer } from './check-in.js';
import { openClassic } from './classic.js';
import { contest, IN_FLIGHT, median, print, rateOf, timed, times, whole } from './measure.js';
import { buildOther } from './other-build.js';
import { chance, idOf, shuffled, TODAY, textOf } from './population.js';
import { startChild } from './rig.js';

const ROWS_PER_USER = 20;
const REPORT_MEMORY = `data:text/javascript,import { peakMb } from "${new URL('peak-memory.js', import.meta.url)}";
  process.on("exit", () => console.error(peakMb()))`;

/** Each user has 20 different days out of the last 60, and the rows are in no order. */
function* linesOf(rows) {
  const texts = Array.from({ length: 3 * ROWS_PER_USER }, (_, back) => textOf(TODAY - back));
  let text = 'user_id,date\n';
  for (const row of shuffled(rows)) {
    text += `${idOf(Math.floor(row / ROWS_PER_USER))},${texts[3 * (row % ROWS_PER_USER) + Math.floor(3 * chance(row))]}\n`;
    if (text.length < 1e6) continue;
    yield text;
    text = '';
  }
  yield text;
}

async function importOnce(file, rows, { database, redis, redisPrefix }, binary = 'dist/cli/main.js') {
  const where = ['--database', database, ...(redis ? ['--redis', redis, '--redis-prefix', redisPrefix] : [])];
  const args = ['--import', REPORT_MEMORY, binary, 'import', file, '--json', ...where];
  const { ms, result } = await timed(() => promisify(execFile)(process.execPath, args));
  assert.equal(JSON.parse(result.stdout).added, rows);
  return { ms, peakMb: Number(result.stderr.trim().split('\n').at(-1)) };
}

/** The worst case for memory: every time is a text of its own, in the workbook's table of shared texts. */
function workbookOf(rows) {
  const lines = [...linesOf(rows)].join('').trim().split('\n');
  const timeOf = (row) => new Date((row % 86_400) * 1000).toISOString().slice(11, 19);
  return workbook({ days: lines.map((line, row) => (row ? `${line} ${timeOf(row)}` : line).split(',')) });
}

/** Into SQLite: CSV against another commit's build, and a workbook against the same rows as CSV. */
export async function importFormats({ folder }) {
  const rows = 1_000_000;
  const [csv, xlsx] = ['rows.csv', 'rows.xlsx'].map((name) => join(folder, name));
  await Promise.all([writeFile(csv, linesOf(rows)), writeFile(xlsx, workbookOf(rows))]);
  const { commit, binary } = buildOther(folder);
  const into = (name, round) => ({ database: join(folder, `${name}-${round}.db`) });
  const rounds = await contest({
    [`CSV, ${commit}`]: (round) => importOnce(csv, rows, into('other', round), binary),
    CSV: (round) => importOnce(csv, rows, into('csv', round)),
    workbook: (round) => importOnce(xlsx, rows, into('xlsx', round)),
  });
  const secondsOf = (runs) => median(runs.map(({ ms }) => ms)) / 1000;
  const baseline = secondsOf(Object.values(rounds)[0]);
  print(`\`daybit import\` of ${whole(rows)} unsorted rows into SQLite, the whole process`, [
    ['', 'seconds', 'speed', 'peak MB', 'rounds'],
    ...Object.entries(rounds).map(([name, runs]) => [
      name,
      secondsOf(runs).toFixed(1),
      times(baseline / secondsOf(runs)),
      whole(Math.max(...runs.map(({ peakMb }) => peakMb))),
      runs.map(({ ms }) => (ms / 1000).toFixed(1)).join(' '),
    ]),
  ]);
}

/** New users with two days each, against another commit's build. `parts` can name engines, orders of ids and a number of users. */
export async function importUsers(rig, parts = []) {
  const chosen = (names, unlessNamed) => {
    const named = names.filter((name) => parts.includes(name));
    return named.length > 0 ? named : unlessNamed;
  };
  const users = Number(parts.find((part) => /^\d+$/.test(part)) ?? 1_000_000);
  const other = buildOther(rig.folder);
  const libraries = { other: other.library, own: fileURLToPath(new URL('../dist/index.js', import.meta.url)) };
  const results = [];
  for (const engine of chosen(Object.keys(storages), Object.keys(storages))) {
    const { storage } = await storages[engine](rig);
    for (const ids of chosen(['ascending', 'random'], ['ascending'])) {
      const runs = [];
      for (const [build, library] of Object.entries(libraries)) {
        const settings = { library, storage: await storage(`${engine}_${ids}_${build}`), users, ids };
        const { message, stop } = await startChild('import-users-side.ts', settings);
        await stop();
        runs.push(message);
      }
      const cells = runs.flatMap(({ ms, peakMb }) => [whole((1000 * users) / ms), whole(peakMb)]);
      results.push([`${engine}, ${ids} ids`, ...cells, times(runs[0].ms / runs[1].ms)]);
    }
  }
  print(`\`importDays\` of ${whole(users)} new users with two days each, in users a second`, [
    ['', other.commit, 'peak MB', 'this build', 'peak MB', 'speed'],
    ...results,
  ]);
}

export async function imports({ storage, folder, defer }) {
  const classic = await openClassic(await storage('classic'));
  defer(classic.close);
  const population = { users: 90_000, days: 30, density: 0.75 };
  await classic.seed(population);
  const take = dealer(population.users);
  const baseline = median(
    (await contest({ rates: () => rateOf(take(30_000), IN_FLIGHT, (user) => classic.checkIn(user, TODAY)) })).rates,
  );

  const results = [['classic check-ins', '', '', whole(baseline), times(1), '']];
  for (const rows of [500_000, 5_000_000]) {
    const file = join(folder, 'rows.csv');
    await writeFile(file, linesOf(rows));
    const rounds = await contest({
      'MariaDB with Redis': async (round) => importOnce(file, rows, await storage(`rows_${rows}_${round}`)),
      SQLite: (round) => importOnce(file, rows, { database: join(folder, `${rows}-${round}.db`) }),
    });
    for (const [name, runs] of Object.entries(rounds)) {
      const seconds = median(runs.map(({ ms }) => ms)) / 1000;
      const [rate, peakMb] = [rows / seconds, Math.max(...runs.map((run) => run.peakMb))];
      results.push([name, whole(rows), seconds.toFixed(1), whole(rate), times(rate / baseline), whole(peakMb)]);
    }
  }
  print('`daybit import` of unsorted rows, the whole process', [
    ['', 'rows', 'seconds', 'a second', 'ratio', 'peak MB'],
    ...results,
  ]);
}
