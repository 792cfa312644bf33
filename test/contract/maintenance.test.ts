import { join } from 'node:path';
import { expect, test } from 'vitest';
import { redisContents } from '../support/redis.js';
import { crowd, daysFrom, rowsFor, scenariosOn, stage } from '../support/scenario.js';
import { onStorages, query, TWO_PER_ENGINE, temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const rules = {
  makeUp: { windowDays: 400 },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
};

onStorages(['sqlite', 'postgres+redis'], (storage) => {
  scenariosOn(storage)(
    'a wallet adds up while a deleted program is being purged from it',
    rules,
    async ({ daybit }) => {
      // More users than the delete gets through before it answers.
      await daybit.tags.add('crowd', crowd(3000));
      await daybit.programs.put('guest', { ...rules, wallet: 'p' });
      await daybit.program('guest').checkIn('last');
      await daybit.programs.delete('guest', { confirm: 'guest' });
      // Unlike verify, a copy does not finish the purge first.
      const { verified } = await daybit.transfer.copyTo(join(temporaryFolder(), 'copy.db'));
      expect(verified.problems).toEqual([]);
    },
  );
});

onStorages(['sqlite+redis', 'mysql+redis'], (storage) => {
  scenariosOn(storage)(
    'verify does not blame Redis for a user who is erased and returns meanwhile',
    rules,
    async ({ daybit, p }) => {
      // They keep verify busy until the user is back.
      await daybit.tags.add('crowd', crowd(30_000));
      await p.checkIn('last');
      await p.grant('last', { points: 1 });
      await daybit.flush();
      let returning;
      const onProgress = () => {
        returning ??= daybit.users.erase('last').then(() => p.checkIn('last'));
      };
      const { problems } = await daybit.verify({ onProgress });
      await returning;
      expect(problems).toEqual([]);
    },
  );
});

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario(
    'archived months leave Redis, read the same, and can still be changed',
    rules,
    async ({ daybit, p, clock, tap, options }) => {
      const answers = () =>
        Promise.all([
          p.history('m1'),
          p.leaderboard('month', { month: '2026-01' }),
          p.rank('month', 'm1', { month: '2026-01' }),
          daybit.analytics.count({ active: 'p', on: '2026-01' }),
        ]);
      const [sizes, seen] = [[], []];
      for (const month of [1, 2, 3, 4]) {
        await tap(`m${month}`, `2026-0${month}-02`, `2026-0${month}-03`);
        clock(`2026-0${month}-07`);
        if (month > 1) expect((await daybit.archive()).through).not.toBe(`2026-0${month - 1}`);
        clock(`2026-0${month}-08`);
        await daybit.flush();
        seen.push(await answers());
        expect((await daybit.archive()).through).toBe(month === 1 ? '2025-12' : `2026-0${month - 1}`);
        if (storage.cache) sizes.push((await redisContents(options)).filter(({ key }) => /:[md]:/.test(key)).length);
      }
      expect(seen).toEqual([1, 2, 3, 4].map(() => seen[0]));
      expect(sizes).toEqual(storage.cache ? [3, 3, 3, 3] : []);

      await p.makeUp('m1', '2026-01-04');
      await p.revoke('m1', '2026-01-02');
      await p.importDays(rowsFor({ m2: daysFrom('2026-01-10', '2026-01-12') }));
      expect(await answers()).toMatchObject([{ count: 2 }, { total: 2 }, { rank: 2, score: 2 }, 2]);
    },
  );

  scenario(
    'the worker archives, and drops old entries only if told to, carrying their sum',
    rules,
    async ({ daybit, p, clock, tap }) => {
      await tap('u', daysFrom('2026-01-01', '2026-01-03'));
      await p.spend('u', { points: 4 });
      await tap('u', '2026-03-01');
      clock('2026-03-08');
      const plain = daybit.startWorker();
      await until(async () => (await daybit.health()).archive.through === '2026-02');
      await plain.stop();
      expect((await p.ledger('u')).entries).toHaveLength(5);

      daybit.startWorker({ ledgerDays: 30 });
      await until(async () => (await p.ledger('u')).entries.length === 2);
      const first = await p.ledger('u', { limit: 1 });
      expect(first.entries).toMatchObject([{ kind: 'check_in', day: '2026-03-01' }]);
      expect(await p.ledger('u', { cursor: first.nextCursor })).toMatchObject({
        entries: [
          { kind: 'carried_forward', at: '2026-01-03T12:00:00.000Z', changes: [{ asset: 'points', amount: 26 }] },
        ],
        nextCursor: null,
      });
    },
  );

  const damage = [
    ['counters', 'UPDATE daybit_months SET bit_log = 5 WHERE month = 202510 AND slot = 0', { totalDays: 4 }],
    ['months', 'UPDATE daybit_members SET bit_log = 9', { totalDays: 5 }],
    ['balances', `UPDATE daybit_ledger SET changes = '[["points",3]]'`, { balances: { points: 6 } }],
    [
      'counters',
      'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)',
      { totalDays: 5, streak: 2, balances: { points: 20 } },
    ],
    ['bitmap', "DELETE FROM daybit_bitmaps WHERE kind <> 'first'", { totalDays: 5 }],
    ['board', "DELETE FROM daybit_boards WHERE board = 'total'", { totalDays: 5 }],
  ];
  test.each(damage)('verify finds and repairs wrong %s after: %s', async (kind, statement, status) => {
    const { daybit, p, tap, options } = await stage(storage, rules);
    await p.importDays(rowsFor({ u: daysFrom('2025-10-01', '2025-10-03') }));
    await tap('u', '2026-01-01', '2026-01-02');
    await daybit.tags.add('vip', ['u']);
    expect(await daybit.verify()).toEqual({ ok: true, users: 1, problemCount: 0, problems: [], repaired: false });

    await query(options.database, statement);
    expect((await daybit.verify()).problems.map((problem) => problem.kind)).toContain(kind);
    expect(await daybit.verify({ repair: true })).toMatchObject({ ok: false, repaired: true });
    expect((await daybit.verify()).problems).toEqual([]);
    const repaired = await p.status('u');
    expect(repaired).toMatchObject(status);
    expect((await p.leaderboard('total')).entries).toEqual([{ rank: 1, user: 'u', score: repaired.totalDays }]);
    expect(await daybit.analytics.count({ and: [{ tag: 'vip' }, { active: 'p', on: '2025-10-03' }] })).toBe(1);
  });

  scenario('doctor passes a sound set-up', {}, async ({ daybit }) => {
    const found = await daybit.doctor();
    expect(found.map(({ check }) => check)).toEqual(
      expect.arrayContaining(['SQL connection', 'SQL version', 'SQL durability', 'Outbox lag']),
    );
    // The stand-in for Citus lacks the settings that these two checks are about.
    const applies = (check) => storage.server !== 'partitioned' || !/^(Citus recovery|Worker .* moves)$/.test(check);
    expect(found.filter(({ check, status }) => status !== 'ok' && applies(check))).toEqual([]);
  });
});
