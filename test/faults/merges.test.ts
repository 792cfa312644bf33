// G14: a merge is all or nothing, however it is cut short and whatever it races with.
import { describe, expect, test } from 'vitest';
import { addDays, stage } from '../support/scenario.js';
import { open, storages } from '../support/storage.js';
import { killAfter } from './processes.js';
import { startProxy } from './proxy.js';

const ten = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const RULES = { lateHours: 2400, rewards: [ten] };

for (const storage of storages.filter(({ name }) => ['mysql+redis', 'postgres'].includes(name))) {
  describe.skipIf(!storage.isAvailable)(`a merge on ${storage.name}`, () => {
    test('that is cut at any of its round trips is finished by sending it again', async () => {
      const { daybit, p, tap, options } = await stage(storage, RULES);
      const proxy = await startProxy(options.database);
      const cutOff = await open({ ...options, database: proxy.url });
      // The command that is killed below has the real clock, and may fold. It would drop streaks of long ago from the boards.
      const today = new Date().toISOString().slice(0, 10);
      const prepare = async (step) => {
        const pair = [`guest${step}`, `mei${step}`];
        // The first day is always in an earlier month, which has a row of its own.
        await tap(pair[0], addDays(today, -31), addDays(today, -1));
        await daybit.program('daily').checkIn(pair[0]);
        await daybit.tags.add('beta', [pair[0]]);
        await tap(pair[1], today);
        return pair;
      };
      const holdings = async (user) => {
        const [own, other] = await Promise.all(
          [p, daybit.program('daily')].map((program) => program.status(user, { consistent: true })),
        );
        return [
          own.totalDays,
          own.balances.points ?? 0,
          other.balances.points ?? 0,
          ...(await daybit.tags.of(user)),
        ].join();
      };
      const [before, after] = [
        ['2,20,10,beta', '1,10,0'],
        ['0,0,0', '3,30,10,beta'],
      ];
      const finish = async (pair) => {
        // The server can still be committing the merge that was cut off. A dry run waits for its locks.
        await daybit.users.merge(...pair, { balances: 'add', dryRun: true });
        const found = await Promise.all(pair.map(holdings));
        expect([before, after]).toContainEqual(found);
        await daybit.users.merge(...pair, { balances: 'add' });
        expect(await Promise.all(pair.map(holdings))).toEqual(after);
        return found[0];
      };

      // The database sees a killed process as a connection that ends, so each step is cut that way.
      const states = new Set();
      for (let step = 1, wasCut = true; wasCut; step++) {
        const pair = await prepare(step);
        let [seen, hasBegun] = [0, false];
        proxy.onRequest = (text) => {
          hasBegun ||= text.includes(pair[0]);
          return hasBegun && ++seen === step && 'drop reply';
        };
        await cutOff.users
          .merge(...pair, { balances: 'add' })
          .catch(({ code }) => expect(['unavailable', 'outcome_unknown']).toContain(code));
        proxy.onRequest = () => false;
        wasCut = seen >= step;
        if (wasCut) states.add(await finish(pair));
      }
      expect(states.size).toBe(2);

      const pair = await prepare('killed');
      await killAfter(['users', 'merge', ...pair, '--balances', 'add'], options, 'database', /daybit_tags/, 1);
      await finish(pair);
      expect((await daybit.verify()).problems).toEqual([]);
    });

    test('that races with check-ins of both users loses and doubles nothing', async () => {
      const { daybit, p, options } = await stage(storage, RULES);
      const other = await open(options);
      const pairs = Array.from({ length: 6 }, (_, index) => [`guest${index}`, `mei${index}`]);
      const DAYS = 40;
      const race = async (pair) => {
        let isOver = false;
        const tapping = pair.map(async (user, side) => {
          for (let back = side; back < DAYS; back += 2) {
            const at = `${addDays('2026-01-01', -back)}T10:00:00Z`;
            expect((await other.program('p').checkIn(user, { at })).outcome).toBe('recorded');
          }
        });
        const merging = (async () => {
          let merges = 0;
          while (!isOver) merges += Number((await daybit.users.merge(...pair, { balances: 'add' })).merged);
          return merges;
        })();
        await Promise.all(tapping).finally(() => {
          isOver = true;
        });
        const merges = await merging;
        await daybit.users.merge(...pair, { balances: 'add' });
        expect(await p.statuses(pair)).toMatchObject([
          { totalDays: 0 },
          { totalDays: DAYS, streak: DAYS, balances: { points: 10 * DAYS } },
        ]);
        return merges;
      };
      expect(Math.max(...(await Promise.all(pairs.map(race))))).toBeGreaterThan(1);
      expect((await daybit.verify()).problems).toEqual([]);
    });
  });
}
