import { expect } from 'vitest';
import { collect, daysFrom, rowsFor, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, TWO_PER_ENGINE } from '../support/storage.js';

const lines = ({ entries }) => entries.map(({ rank, user, score }) => `${rank} ${user} ${score}`);

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('ties share a rank and keep the order of first sight', {}, async ({ p, clock }) => {
    clock('2026-02-03');
    const three = daysFrom('2026-02-01', '2026-02-03');
    await p.importDays(
      rowsFor({ last: ['2026-02-03'], zed: three, amy: three, old: daysFrom('2026-01-01', '2026-01-09') }),
    );
    expect(lines(await p.leaderboard('month'))).toEqual(['1 zed 3', '1 amy 3', '3 last 1']);
    expect(lines(await p.leaderboard('month', { month: '2026-01' }))).toEqual(['1 old 9']);
    expect(await p.leaderboard('total', { offset: 2, limit: 1 })).toEqual({
      total: 4,
      entries: [{ rank: 2, user: 'amy', score: 3 }],
    });
    expect([await p.rank('longest', 'last'), await p.rank('streak', 'old')]).toEqual([
      { rank: 4, score: 1, total: 4, ahead: 0 },
      null,
    ]);
  });

  scenario(
    "a streak leaves the board when it dies in its user's zone, freezes and excuses included",
    {},
    async ({ daybit, p, clock }) => {
      clock('2026-06-01T10:00Z');
      for (const [user, timeZone] of Object.entries({
        tokyo: 'Asia/Tokyo',
        lima: 'America/Lima',
        frozen: 'UTC',
        away: 'UTC',
      }))
        await p.checkIn(user, { timeZone });
      await p.grant('frozen', { freezes: 2 });
      await p.excuse('away', { from: '2026-06-02', to: '2026-06-20' });
      await daybit.flush();
      const aliveAt = async (instant) => {
        clock(instant);
        return (await p.leaderboard('streak')).entries.map(({ user }) => user);
      };
      expect(await aliveAt('2026-06-02T14:59Z')).toEqual(['tokyo', 'lima', 'frozen', 'away']);
      expect(await aliveAt('2026-06-02T15:00Z')).toEqual(['lima', 'frozen', 'away']);
      expect(await aliveAt('2026-06-04T23:59Z')).toEqual(['frozen', 'away']);
      expect(await aliveAt('2026-06-21T23:59Z')).toEqual(['away']);
      expect(await aliveAt('2026-06-22T00:00Z')).toEqual([]);
    },
  );

  scenario(
    "a campaign's board stays as it ended, also when the end is set afterwards",
    {},
    async ({ daybit, p, clock }) => {
      clock('2026-03-20');
      await p.importDays(rowsFor({ early: daysFrom('2026-03-01', '2026-03-05'), late: ['2026-03-05', '2026-03-19'] }));
      await daybit.programs.put('p', { ends: '2026-03-05' });
      clock('2027-01-01');
      expect(lines(await p.leaderboard('streak'))).toEqual(['1 early 5', '2 late 1']);
    },
  );

  scenario('atRisk lists the living streaks whose day is about to end unmarked', {}, async ({ p, clock, tap }) => {
    await tap('dead', '2026-06-01');
    for (const user of ['risky', 'done', 'excused', 'west']) await tap(user, '2026-06-02');
    await p.setTimeZone('west', 'America/Lima');
    await p.excuse('excused', { from: '2026-06-03', to: '2026-06-03' });
    await tap('done', '2026-06-03');
    clock('2026-06-03T22:00Z');
    const atRisk = async (options) => (await collect(p.atRisk(options))).map(({ user }) => user);
    expect([await atRisk({ withinHours: 1.5 }), await atRisk({ withinHours: 2 })]).toEqual([[], ['risky']]);
    expect([await atRisk({ withinHours: 7 }), await atRisk({ withinHours: 7, after: 'risky' })]).toEqual([
      ['risky', 'west'],
      ['west'],
    ]);
  });

  scenario('G5: boards and reports follow a write by themselves', {}, async ({ daybit, p }) => {
    for (const user of ['a', 'b', 'c']) {
      await p.checkIn(user);
      await expect
        .poll(async () => (await p.leaderboard('streak')).entries.at(-1)?.user, { timeout: 10_000 })
        .toBe(user);
    }
    expect(await daybit.analytics.count({ active: 'p', on: '2026-01-01' })).toBe(3);
  });
});

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('ranks are exact beyond the listed places, and the list outlives its leaders', {}, async ({ daybit, p }) => {
    const users = Array.from({ length: 2400 }, (_, index) => `u${index}`);
    await p.importDays(users.map((user) => ({ user, day: '2026-01-01' })));
    await p.importDays([{ user: 'u2399', day: '2025-12-01' }]);
    expect(await p.rank('total', 'u2398')).toEqual({ rank: 2, score: 1, total: 2400, ahead: 0 });
    expect(lines(await p.leaderboard('total', { offset: 998 }))).toEqual(['2 u997 1', '2 u998 1']);

    await Promise.all(users.slice(0, 2100).map((user) => p.revoke(user, '2026-01-01')));
    await daybit.flush();
    const board = await p.leaderboard('total', { limit: 2 });
    expect([board.total, ...lines(board)]).toEqual([300, '1 u2399 2', '2 u2100 1']);
  });
});
