import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const RULES = {
  makeUp: { windowDays: 7, cost: { points: 1 } },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
};

/** In an order in which each is recorded. */
const WRITES = {
  checkIn: [],
  makeUp: ['2026-03-03'],
  revoke: ['2026-03-02'],
  excuse: [{ from: '2026-03-06', to: '2026-03-08' }],
  endExcuse: [],
  setTimeZone: ['Europe/Berlin'],
  grant: [{ gems: 5 }],
  spend: [{ gems: 2 }],
  openBalances: [{ stars: 7 }],
};

async function expectSameWithoutStoring(p, user, name, args) {
  const seen = () =>
    Promise.all([p.status(user), p.status(user, { consistent: true }), p.ledger(user), p.history(user)]);
  const before = await seen();
  const dry = await p[name](user, ...args, { dryRun: true, idempotencyKey: name });
  expect(await seen(), name).toEqual(before);
  const real = await p[name](user, ...args, { idempotencyKey: name });
  expect(real, name).toMatchObject({ outcome: 'recorded', replayed: false });
  expect(dry, name).toEqual({ ...real, entry: null });
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('a dry run of each write gives its answer, stores nothing and uses up no key', RULES, async (stage) => {
    await stage.tap('mei', '2026-03-01', '2026-03-02');
    stage.clock('2026-03-04');
    for (const [name, args] of Object.entries(WRITES)) await expectSameWithoutStoring(stage.p, 'mei', name, args);
  });

  scenario('so does one of progress, and of a new goal', { ...RULES, goal: { amount: 20 } }, async ({ p }) => {
    await expectSameWithoutStoring(p, 'mei', 'progress', [15]);
    await expectSameWithoutStoring(p, 'mei', 'setGoal', [10]);
  });

  scenario('a dry run registers nobody, and cannot be queued', RULES, async ({ daybit, p }) => {
    expect(await p.checkIn('mei', { dryRun: true })).toMatchObject({ outcome: 'recorded', status: { streak: 1 } });
    expect(await p.grant('mei', { points: 5 }, { dryRun: true })).toMatchObject({
      status: { balances: { points: 5 } },
    });
    await rejectsWith(p.enqueueCheckIn('mei', { dryRun: true }), 'invalid_input', /no key "dryRun"/);
    expect((await daybit.health()).users).toBe(0);
    expect(daybit.stats().recorded).toBe(0);
  });
});
