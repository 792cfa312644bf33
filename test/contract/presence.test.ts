import { expect } from 'vitest';
import { scenariosOn } from '../support/scenario.js';
import { onStorages, open, TWO_PER_ENGINE } from '../support/storage.js';

const day = { from: '2026-01-01', to: '2026-01-01' };
const minutesOf = async (room) => (await room.history(day)).map(({ at, users }) => `${at.slice(11, 16)} ${users}`);

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a user is online for the timeout, and gone a third later', {}, async ({ daybit, clock }) => {
    const start = Date.parse('2026-01-01T10:00:00Z');
    for (const [timeoutSeconds, heardMs] of [
      [90, 0],
      [90, 29_999],
      [10, 3400],
      [1, 999],
    ]) {
      const room = daybit.presence(`room${timeoutSeconds}-${heardMs}`, { timeoutSeconds });
      const countAt = (ms) => {
        clock(new Date(start + heardMs + ms).toISOString());
        return room.count();
      };
      await countAt(0);
      await room.heartbeat('u');
      for (const share of [0, 0.25, 0.5, 0.75, 1]) expect(await countAt(share * timeoutSeconds * 1000)).toBe(1);
      expect(await countAt(Math.ceil((timeoutSeconds * 4000) / 3))).toBe(0);
    }
  });

  scenario('history older than presenceDays is dropped from every room', {}, async ({ daybit, clock }) => {
    const rooms = ['a', 'b'].map((name) => daybit.presence(name));
    const daysOf = async (room) => [
      ...new Set((await room.history({ from: '2026-01-01', to: '2026-03-01' })).map(({ at }) => at.slice(5, 10))),
    ];
    for (const day of ['01-01', '01-20', '02-27', '03-01']) {
      clock(`2026-${day}T10:00:00Z`);
      for (const room of rooms) await room.heartbeat('u');
      clock(`2026-${day}T10:05:00Z`);
      for (const room of rooms) await room.count();
    }
    await daybit.archive();
    for (const room of rooms) expect(await daysOf(room)).toEqual(['01-01', '01-20', '02-27', '03-01']);
    await daybit.archive({ presenceDays: 7 });
    for (const room of rooms) expect(await daysOf(room)).toEqual(['02-27', '03-01']);
  });

  scenario('a user stays until their last device has left or fallen silent', {}, async ({ daybit, clock }) => {
    const room = daybit.presence('hall');
    clock('2026-01-01T10:00:00Z');
    await Promise.all([
      room.heartbeat('u', { device: 'phone' }),
      room.heartbeat('plain'),
      room.heartbeat('all', { device: 'a' }),
    ]);
    clock('2026-01-01T10:01:00Z');
    for (const user of ['u', 'plain', 'all']) await room.heartbeat(user, { device: 'tab 1' });
    for (const user of ['u', 'plain', 'unknown']) await room.leave(user, { device: 'tab 1' });
    await room.leave('all');
    expect([await room.count(), await room.isOnline('u'), await room.isOnline('all')]).toEqual([2, true, false]);
    clock('2026-01-01T10:02:00Z');
    expect([await room.count(), await daybit.rooms()]).toEqual([0, []]);
  });

  scenario('a large room counts each user once as its windows move on', {}, async ({ daybit, clock, options }) => {
    const room = daybit.presence('stadium');
    const users = Array.from({ length: 2300 }, (_, index) => `u${index}`);
    await Promise.all(users.map((user) => room.heartbeat(user)));
    clock('2026-01-01T12:01:29Z');
    await Promise.all(users.slice(100).map((user) => room.heartbeat(user)));
    await daybit.presence('stadium', { timeoutSeconds: 600 }).heartbeat('u200');
    await room.leave('u101');
    expect([await room.count(), await daybit.analytics.count({ online: 'stadium' })]).toEqual([2299, 2299]);
    clock('2026-01-01T12:02:00Z');
    expect(await daybit.rooms()).toEqual([{ room: 'stadium', users: 2199 }]);
    expect(await (await open(options)).presence('stadium').count()).toBe(storage.cache ? 2199 : 0);
  });

  scenario("each minute's count is kept, also after the process has gone", {}, async ({ daybit, clock, options }) => {
    const room = daybit.presence('hall');
    for (const [time, users] of [
      ['10:00:10', ['a']],
      ['10:01:10', ['b', 'c']],
      ['10:30:00', ['a']],
    ]) {
      clock(`2026-01-01T${time}Z`);
      for (const user of users) await room.heartbeat(user);
    }
    expect(await minutesOf(room)).toEqual(['10:00 1', '10:01 3', '10:02 2', '10:30 1']);
    const later = (await open(options)).presence('hall');
    expect(await later.peak(day)).toEqual({ at: '2026-01-01T10:01:00.000Z', users: 3 });
    expect(await later.peak({ from: '2026-01-01T10:03Z', to: new Date('2026-01-01T10:29Z') })).toBeNull();
  });

  scenario('a crowd that arrives together is not counted in earlier minutes', {}, async ({ daybit, clock }) => {
    const room = daybit.presence('hall');
    const crowd = Array.from({ length: 50 }, (_, index) => `u${index}`);
    clock('2026-01-01T10:00:50Z');
    await room.heartbeat('early');
    clock('2026-01-01T10:01:00Z');
    await Promise.all(crowd.map((user) => room.heartbeat(user)));
    clock('2026-01-01T10:10:00Z');
    await Promise.all(crowd.map((user) => room.heartbeat(user)));
    expect(await minutesOf(room)).toEqual(['10:00 1', '10:01 51', '10:02 51', '10:10 50']);
  });

  scenario('users who come and go within a minute are in its history', {}, async ({ daybit, clock }) => {
    const [left, silent] = [daybit.presence('left'), daybit.presence('silent', { timeoutSeconds: 3 })];
    clock('2026-01-01T10:00:10Z');
    for (const user of ['a', 'b', 'c']) await Promise.all([left.heartbeat(user), silent.heartbeat(user)]);
    clock('2026-01-01T10:00:20Z');
    await Promise.all([left.leave('a'), left.leave('b'), left.leave('c'), silent.heartbeat('d')]);
    clock('2026-01-01T10:00:40Z');
    expect([await minutesOf(left), await minutesOf(silent)]).toEqual([['10:00 3'], ['10:00 3']]);
  });
});
