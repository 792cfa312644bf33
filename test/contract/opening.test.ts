// What opening a database decides for good, and what it leaves open.
import { expect, test } from 'vitest';
import { openDaybit } from '../../src/index.js';
import { rejectsWith, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open } from '../support/storage.js';

onStorages(ONE_PER_ENGINE, (storage) => {
  test('a database without any day takes the zone that it is opened with, in every process', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    clock('2027-03-01T20:00Z');
    await open({ ...options, timeZone: 'Asia/Tokyo' });
    expect((await daybit.health()).problems).toEqual([]);
    await p.grant('mei', { points: 5 });
    await open({ ...options, timeZone: 'Asia/Shanghai' });
    expect(await p.checkIn('mei')).toMatchObject({
      day: '2027-03-02',
      status: { timeZone: 'Asia/Shanghai', streak: 1, balances: { points: 5 } },
    });
    expect((await p.calendar('mei', '2027-03')).days[0].mark).toBe('missed');
    await rejectsWith(openDaybit({ ...options, timeZone: 'UTC' }), 'misconfigured', /days in Asia\/Shanghai/);
    expect((await daybit.verify()).problems).toEqual([]);
  });

  test("an event's day fixes the zone too", async () => {
    const { daybit, options } = await stage(storage);
    await daybit.track('login', 'mei');
    await rejectsWith(openDaybit({ ...options, timeZone: 'Asia/Shanghai' }), 'misconfigured', /days in UTC/);
  });

  test('a first check-in that races with a new zone is counted in the zone that stays', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    clock('2027-03-01T20:00Z');
    const [opening, { value }] = await Promise.allSettled([
      open({ ...options, timeZone: 'Asia/Shanghai' }),
      p.checkIn('mei'),
    ]);
    const [{ timeZone }] = await daybit.sources();
    expect([timeZone, value.day]).toEqual(
      opening.status === 'fulfilled' ? ['Asia/Shanghai', '2027-03-02'] : ['UTC', '2027-03-01'],
    );
  });
});
