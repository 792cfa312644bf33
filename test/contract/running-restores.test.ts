// A database is restored under a process that goes on running.
import { renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { backUp } from '../support/backup.js';
import { collect, rejectsWith, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';

const paying = (points) => ({ rewards: [{ id: 'daily', count: 'total', every: 1, give: { points } }] });
const inTime = (read) => expect.poll(read, { timeout: 10_000, interval: 50 });

/** `restore` gives a process that was started after the restore. */
async function backedUp(storage, rules = paying(10)) {
  const errors = [];
  const staged = await stage(storage, rules, { onError: (error) => errors.push(error.message) });
  await staged.p.checkIn('mei');
  await staged.daybit.flush();
  const putBack = await backUp(staged.options.database, storage);
  const restore = () => putBack().then(() => open({ ...staged.options, onError: undefined }));
  return { ...staged, errors, putBack, restore };
}

/** Each takes the counters through the same values, whoever the user is. */
async function actAs(daybit, user, points) {
  await daybit.programs.put('p', paying(points));
  const { key } = await daybit.keys.create({ role: 'read' });
  await daybit.presence('room').heartbeat(user);
  await daybit.program('p').checkIn(points === 20 ? user : 'kai');
  await daybit.track(`seen_${user}`, user);
  await daybit.tokens.revoke(user);
  await daybit.flush();
  return key;
}

onStorages(ONE_PER_ENGINE, (storage) => {
  test('a running process is right again after a restore, also when the counters are back at their values', async () => {
    const { daybit, p, errors, restore } = await backedUp(storage);
    const room = daybit.presence('room');
    const isTaken = (token) => daybit.tokens.verify(token).then(Boolean, () => false);
    const tokens = [];
    for (const user of ['bob', 'ann'])
      tokens.push((await daybit.tokens.issue({ user, can: ['read'], programs: ['p'] })).token);
    await room.heartbeat('mei');
    const keys = [await actAs(daybit, 'bob', 20)];
    const view = async () => ({
      pays: (await daybit.programs.get('p')).rules.rewards[0].give.points,
      keys: await Promise.all(keys.map(async (key) => (await daybit.keys.verify(key)) !== null)),
      tokens: await Promise.all(tokens.map(isTaken)),
      online: [await room.isOnline('mei'), await room.isOnline('bob')],
      bob: (await p.status('bob')).totalDays,
      board: (await p.leaderboard('total')).entries.map(({ user }) => user).sort(),
      active: await collect(daybit.analytics.users({ active: 'p', on: '2026-01-01' })),
    });
    expect(await view()).toMatchObject({ tokens: [false, true], online: [true, true], active: ['mei', 'bob'] });

    keys.push(await actAs(await restore(), 'ann', 30));
    await inTime(view).toEqual({
      pays: 30,
      keys: [false, true],
      tokens: [true, false],
      online: [true, false],
      bob: 0,
      board: ['kai', 'mei'],
      active: ['mei', 'kai'],
    });
    expect(errors).toContainEqual(expect.stringContaining('as in a restore'));
    expect((await p.checkIn('bob')).status.balances).toEqual({ points: 30 });
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test("straight after a restore, nothing is written to the program or the tag that took a lost one's number", async () => {
    const { daybit, p, restore } = await backedUp(storage);
    await daybit.programs.put('p', paying(20));
    await daybit.programs.put('lost', {});
    await daybit.tags.add('lost_tag', ['mei']);
    const other = await restore();
    await other.programs.put('new', {});
    await other.tags.add('new_tag', ['mei']);

    const refusals = [daybit.program('lost').checkIn('bob'), daybit.tags.remove('lost_tag', ['mei'])];
    for (const { reason } of await Promise.allSettled(refusals))
      expect(reason?.message).toMatch(/just been restored|There is no/);
    expect((await p.checkIn('bob')).status.balances).toEqual({ points: 10 });
    expect((await other.program('new').status('bob', { consistent: true })).totalDays).toBe(0);
    expect(await other.tags.of('mei')).toEqual(['new_tag']);
  });
});

onStorages(['sqlite', 'sqlite+redis'], (storage) => {
  test('a user who was only online does not show as the one who gets their slot', async () => {
    const { daybit, restore } = await backedUp(storage);
    const room = daybit.presence('room');
    await room.heartbeat('bob');
    await (await restore()).program('p').checkIn('ann');
    await inTime(async () => [await room.isOnline('ann'), await room.isOnline('bob')]).toEqual([false, false]);
    await room.heartbeat('bob');
    expect(await collect(daybit.analytics.users({ online: 'room' }))).toEqual(['bob']);
  });
});

onStorages(['sqlite+cluster'], (storage) => {
  test('Redis gives up a write that was lost before any fold', async () => {
    const { p, putBack } = await backedUp(storage);
    await p.grant('mei', { points: 5 });
    await putBack();
    await inTime(async () => (await p.status('mei')).balances).toEqual({ points: 10 });
  });
});

onStorages(['sqlite'], (storage) => {
  test('a prize whose win was lost is in stock again, and a table that is put back after the counters is read', async () => {
    const pools = {
      box: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 1 } }], otherwise: { dust: 1 } },
    };
    const { p, options, putBack } = await backedUp(storage, { pools });
    const draw = async () => (await p.grant('mei', { box: 1 })).status.balances.phones;
    await draw();
    await draw();
    await putBack();
    await query(options.database, `UPDATE daybit_settings SET value = 'Asia/Tokyo' WHERE name = 'timeZone'`);
    await inTime(draw).toBe(1);
    await inTime(async () => (await p.status('mei')).timeZone).toBe('Asia/Tokyo');
  });

  test('a process does not go on with a file that has been replaced', async () => {
    const { p, options } = await backedUp(storage);
    writeFileSync(`${options.database}.new`, '');
    renameSync(`${options.database}.new`, options.database);
    await inTime(() => p.grant('mei', { points: 1 }).catch(({ message }) => message)).toMatch(/was replaced.*Restart/);
  });

  test('a backup of an older format stops the writes, and says what to run', async () => {
    const { p, options } = await backedUp(storage);
    await query(options.database, 'DELETE FROM daybit_migrations WHERE version > 2');
    await rejectsWith(p.checkIn('bob'), 'misconfigured', /format 2.*daybit migrate/);
  });
});

onStorages(['sqlite'], (storage) => {
  test('a process that has slept past every restore marker that it knew takes nobody for lost', async () => {
    const errors = [];
    const { daybit, p, options } = await stage(storage, {}, { onError: (error) => errors.push(error.message) });
    const room = daybit.presence('room');
    await room.heartbeat('mei');
    await query(options.database, 'UPDATE daybit_waypoints SET id = id + 60000, at_us = at_us + 1000000000');
    await room.heartbeat('kai');
    await p.checkIn('ana');
    await daybit.flush();
    expect([await room.count(), errors]).toEqual([2, []]);
  });
});
