import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, stage } from '../support/scenario.js';
import { query, storages } from '../support/storage.js';
import { seeded } from './seed.js';

const USERS = ['a', 'b', 'c'];
const rulesFor = (pool) => ({
  timeZone: 'Asia/Shanghai',
  maxFreezes: 2,
  makeUp: { windowDays: 7, cost: { points: 2 } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
  tasks: [
    { id: 'share', give: { points: 5 }, per: 'day', limit: 2 },
    { id: 'lessons', give: { [pool]: 1 }, per: 'week', every: 2 },
  ],
  items: [{ id: 'freeze', cost: { points: 12 }, give: { freezes: 1 }, stock: { total: 6 } }],
  pools: {
    [pool]: {
      prizes: [
        { id: 'small', weight: 1e9, give: { points: 3 } },
        { id: 'big', weight: 1, give: { gems: 1 }, guaranteedBy: 3 },
      ],
    },
  },
});

const writes = {
  checkIn: ({ program, user }) => program.checkIn(user),
  grant: ({ program, user, size }) => program.grant(user, { points: 5 * size }),
  spend: ({ program, user, size }) => program.spend(user, { points: 4 * size }),
  share: ({ program, user, size }) => program.completeTask(user, 'share', { times: size }),
  lessons: ({ program, user, size }) => program.completeTask(user, 'lessons', { times: size }),
  buy: ({ program, user }) => program.buy(user, 'freeze'),
  makeUp: ({ program, user, today }) => program.makeUpDays(user, [addDays(today, -2), addDays(today, -1)]),
  revoke: ({ program, user, today }) => program.revoke(user, today),
  reverse({ program, user, size, pick, made }) {
    const entry = made[pick % made.length];
    const part = entry?.kind === 'task' ? { times: 1 } : { amounts: { points: 3 } };
    return entry && program.reverse(user, { entry: entry.id }, size === 1 ? part : {});
  },
};
const step = fc.record({
  action: fc.constantFrom(...Object.keys(writes), 'reverse', 'reverse', 'wait', 'wait', 'merge', 'pack'),
  name: fc.constantFrom('p', 'spring'),
  user: fc.constantFrom('a', 'a', 'a', 'b', 'c'),
  size: fc.integer({ min: 1, max: 4 }),
  pick: fc.nat(99),
});

test('after random writes, verify finds nothing, and a repair brings back every member and memo', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 60 }), async (steps) => {
    const { daybit, clock, options } = await stage(storages[0], {
      ...rulesFor('chest'),
      assets: { points: { expires: { days: 3 } } },
    });
    await daybit.programs.put('spring', { ...rulesFor('wheel'), wallet: 'p' });
    let today = '2026-01-20';
    const made = {};
    const madeBy = (name, user) => (made[`${name} ${user}`] ??= []);
    for (const { action, name, user, size, pick } of steps) {
      if (action === 'wait') today = addDays(today, size);
      clock(today);
      if (action === 'pack') await daybit.archive();
      if (action === 'merge') {
        const into = USERS.filter((other) => other !== user)[pick % 2];
        await daybit.users.merge(user, into, { balances: size > 1 ? 'add' : 'drop' });
        for (const each of ['p', 'spring']) madeBy(each, into).push(...madeBy(each, user).splice(0));
      }
      const call = { program: daybit.program(name), user, size, pick, today, made: madeBy(name, user) };
      const { entry } = (await writes[action]?.(call)) ?? {};
      if (['grant', 'spend', 'task', 'buy'].includes(entry?.kind)) call.made.push(entry);
    }
    expect((await daybit.verify()).problems).toEqual([]);

    const everything = () => Promise.all(USERS.map((user) => daybit.users.export(user)));
    const before = await everything();
    await query(options.database, 'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)');
    await query(options.database, 'DELETE FROM daybit_memos');
    const { problems } = await daybit.verify({ repair: true });
    expect(problems.filter(({ needsDecision }) => needsDecision)).toEqual([]);
    expect(await everything()).toEqual(before);

    clock(addDays(today, 2));
    await daybit.users.erase('c');
    await daybit.archive({ ledgerDays: 8 });
    expect((await daybit.verify()).problems).toEqual([]);
    await daybit.close();
  });
  await fc.assert(property, { ...seeded('repairs', 3), endOnFailure: true });
});
