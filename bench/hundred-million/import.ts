// Imports the users in calls of a million. A call that was cut short is made again, which adds only what it lacks.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { print, timed, whole } from '../measure.js';
import { peakMb } from '../peak-memory.js';
import { processorTimes } from '../processor-time.js';
import { printSqlBytes } from './bytes.js';
import { GB, gigabytes, LEFT_FREE_BYTES, readProgress, saveProgress, spareBytes } from './folder.js';
import { openOn, rowsOf } from './users.js';

const USERS_PER_CALL = 1_000_000;
/** More than one call and a few measurements write. */
const NEEDED_BYTES = 2 * GB;
const ATTEMPTS = 5;
/** The errors of a server that has stalled. */
const PASSING_ERRORS = ['unavailable', 'outcome_unknown', 'overloaded'];

async function importCall({ folder, mysql, redis }, { daybit, p }, progress, to, attempt = 1) {
  const [users, isRepeat] = [to - progress.users, progress.importingTo === to];
  progress.importingTo = to;
  saveProgress(folder, progress);
  const pids = [process.pid, mysql.pid, redis.pid];
  const before = processorTimes(pids);
  const importing = async () => {
    const { added } = await p.importDays(rowsOf(progress.users, to));
    await daybit.flush();
    return added;
  };
  try {
    const { ms, result: added } = await timed(importing);
    const [all, sql, cache] = processorTimes(pids).map((time, index) => time - before[index]);
    if (!isRepeat) assert.equal(added, 2 * users);
    // The servers are this process's children, so its time includes theirs.
    if (!isRepeat) progress.calls.push({ users, ms, spent: [all - sql - cache, sql, cache], peakMb: peakMb() });
    progress.users = to;
    saveProgress(folder, progress);
    const room = gigabytes(spareBytes(folder));
    console.log(`${whole(to)} users, ${whole((1000 * users) / ms)} a second, ${room} to spare`);
  } catch (error) {
    if (attempt === ATTEMPTS || !PASSING_ERRORS.includes(error.code)) throw error;
    console.log(`The call is made again, after: ${error.message}`);
    await sleep(10_000);
    await importCall({ folder, mysql, redis }, { daybit, p }, progress, to, attempt + 1);
  }
}

export function printImport({ users, calls }) {
  const total = (some, of) => some.reduce((sum, call) => sum + of(call), 0);
  const row = (name, some) => {
    const [count, seconds] = [total(some, (call) => call.users), total(some, (call) => call.ms) / 1000];
    const spent = [0, 1, 2].map((index) => Math.round(total(some, (call) => call.spent[index]) / count));
    const peak = Math.max(...some.map((call) => call.peakMb));
    return [name, whole(count), whole(seconds), whole(count / seconds), spent.join('/'), whole(peak)];
  };
  if (calls.length === 0) return;
  const tenth = Math.ceil(calls.length / 10);
  print(`Importing ${whole(users)} users with two days each, without the calls that were made again`, [
    ['', 'users', 'seconds', 'a second', 'CPU µs a user: Node/SQL/Redis', 'peak MB'],
    row('all', calls),
    row('the first tenth', calls.slice(0, tenth)),
    row('the last tenth', calls.slice(-tenth)),
  ]);
}

/** Completes a call that was cut short, so that the number of users is known. Gives the progress. */
export async function finishImport(servers) {
  const progress = readProgress(servers.folder);
  if (progress.importingTo === progress.users) return progress;
  if (spareBytes(servers.folder) < NEEDED_BYTES / 2) throw new Error('The disk is too full to finish the last import.');
  const opened = await openOn(servers.large);
  await importCall(servers, opened, progress, progress.importingTo).finally(opened.daybit.close);
  return progress;
}

export async function importUpTo(servers, { users, minutes }) {
  const endMs = performance.now() + minutes * 60_000;
  console.log(
    `The disk has ${gigabytes(spareBytes(servers.folder))} to spare, beyond ${gigabytes(LEFT_FREE_BYTES)} that stay free.`,
  );
  const progress = await finishImport(servers);
  const opened = await openOn(servers.large);
  const reasonToStop = () =>
    (spareBytes(servers.folder) < NEEDED_BYTES && 'no more fit on the disk') ||
    (performance.now() >= endMs && 'the time is up');
  while (progress.users < users) {
    const reason = reasonToStop();
    if (reason) {
      console.log(`Stopped at ${whole(progress.users)} users of ${whole(users)}, because ${reason}.`);
      break;
    }
    await importCall(servers, opened, progress, Math.min(users, progress.users + USERS_PER_CALL));
  }
  assert.equal((await opened.daybit.health()).users, progress.users);
  await opened.daybit.close();
  printImport(progress);
  printSqlBytes(servers, progress.users);
}
