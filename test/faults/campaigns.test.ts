// G13: four processes race for a prize and for one wallet.
import { describe, expect, test } from 'vitest';
import { collect } from '../support/scenario.js';
import { createDatabase, open, servers, uniqueName } from '../support/storage.js';
import { until } from '../support/until.js';
import { buildWith, serve } from './processes.js';
import { has } from './rig.js';

const STOCK = 100;
const BUYERS = Array.from({ length: 10 }, (_, index) => `buyer${index}`);
const POINTS_EACH = 15;
const MOST_ROUNDS = 2000;
const lottery = {
  wallet: 'daily',
  pools: {
    wheel: {
      prizes: [
        { id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: STOCK } },
        { id: 'blank', weight: 1, give: {} },
      ],
      otherwise: { sorry: 1 },
    },
  },
  rewards: [{ id: 'spin', count: 'total', every: 1, give: { wheel: 1 } }],
};

async function start(engine, how) {
  const storage = { database: await createDatabase(servers[engine]), redis: servers.redis, redisPrefix: uniqueName() };
  const daybit = await open(storage);
  await daybit.programs.put('lottery', lottery);
  return { daybit, four: await Promise.all([1, 2, 3, 4].map(() => serve(storage, how))) };
}

async function changesIn(program) {
  const entries = await collect(program.entries({ from: '2000-01-01', to: '2199-12-31' }));
  return entries.flatMap(({ entry }) => entry.changes);
}

describe.skipIf(!has('mysql', 'postgres', 'redis'))('races for stock and wallets', () => {
  test.each(['mysql', 'postgres'])(
    'on %s, nothing is won or spent twice while the servers are killed',
    async (engine) => {
      const { daybit, four } = await start(engine);
      for (const user of BUYERS) await daybit.program('daily').grant(user, { points: POINTS_EACH });
      const acknowledged = { phones: 0, sorry: 0, spends: 0, refusals: 0 };
      const isOver = () => acknowledged.sorry >= 20 && acknowledged.refusals >= 100;
      const alive = [...four];
      let round = 0;
      const client = async () => {
        for (let mine = round++; mine < MOST_ROUNDS && !isOver(); mine = round++) {
          const spend = (program, offset) =>
            alive[(mine + offset) % alive.length].send(
              'POST',
              `/v1/programs/${program}/users/${BUYERS[mine % BUYERS.length]}/spends`,
              { cost: { points: 1 } },
              { 'idempotency-key': `${program}-${mine}` },
            );
          const [{ body }, ...spends] = await Promise.all([
            alive[mine % alive.length].send('POST', `/v1/programs/lottery/users/u${mine}/check-ins`),
            ...(mine % 3 === 0 ? [spend('daily', 1), spend('lottery', 2)] : []),
          ]);
          for (const { asset } of body.rewards ?? []) acknowledged[asset]++;
          for (const { status } of spends)
            if (status === 201 || status === 409) acknowledged[status === 201 ? 'spends' : 'refusals']++;
        }
      };
      const killer = async () => {
        for (const phones of [25, 60, 90]) {
          await until(() => acknowledged.phones >= phones || isOver(), 60_000);
          await alive.pop().kill();
        }
      };
      await Promise.all([killer(), ...Array.from({ length: 12 }, client)]);

      const changes = await changesIn(daybit.program('daily'));
      expect((await daybit.program('lottery').stock())[0]).toMatchObject({ won: STOCK, left: 0 });
      expect(changes.filter(({ prize }) => prize === 'phone')).toHaveLength(STOCK);
      expect(changes.filter(({ amount }) => amount < 0)).toHaveLength(BUYERS.length * POINTS_EACH);
      expect([acknowledged.phones <= STOCK, acknowledged.spends <= BUYERS.length * POINTS_EACH]).toEqual([true, true]);
      expect((await daybit.verify()).problems).toEqual([]);
    },
  );

  test('without the lock on stock, more are won than there are', async () => {
    const { daybit, four } = await start('mysql', {
      main: buildWith(['sql/stock.js', 'waits ? tx.lock(select) : tx.lockFree(select)', 'tx.all(select)']),
    });
    const users = Array.from({ length: 4 }, (_, index) => `u${index}`);
    await Promise.all(users.map((user) => daybit.program('lottery').grant(user, { points: 1 })));
    // Each grant wins about 50, so two that overlap at the end of the stock are enough. Every round raises the stock.
    let total = STOCK;
    const overWon = await until(async () => {
      await Promise.all(
        four.map((server, index) =>
          server.send(
            'POST',
            `/v1/programs/lottery/users/${users[index]}/grants`,
            { amounts: { wheel: 100 } },
            { 'idempotency-key': `up-to-${total}` },
          ),
        ),
      );
      const [{ won }] = await daybit.program('lottery').stock();
      if (won > total) return won - total;
      total = won + STOCK;
      const [phone, blank] = lottery.pools.wheel.prizes;
      await daybit.programs.put('lottery', {
        ...lottery,
        pools: { wheel: { prizes: [{ ...phone, stock: { total } }, blank] } },
      });
    }, 30_000);
    expect(overWon).toBeGreaterThan(0);
  });
});
