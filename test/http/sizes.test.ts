// What happens to an answer that would be too large.
import { expect, onTestFinished, test } from 'vitest';
import { limits } from '../../src/plumbing/limits.js';
import { until } from '../support/until.js';
import { failure, serve, U } from './client.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const longName = (name) => name.padEnd(limits.nameCharacters, '_');
const amountsOf = (rule) => Object.fromEntries(times(4, (asset) => [longName(`asset-${rule}-${asset}`), 1]));
const users = times(1000, (index) => `u${index}`);

/** A server in this process whose answers end at 64 KiB, so that a few small items reach the limit. */
async function serveSmall(rules) {
  const { answerBytes } = limits;
  onTestFinished(() => void Object.assign(limits, { answerBytes }));
  limits.answerBytes = 2 ** 16;
  return serve({ rules });
}
const note = '签'.repeat(1000);
const pointsFor = (steps) => ({ rewards: [{ id: 'r', count: 'total', steps: times(steps, () => amountsOf(0)) }] });

test('a page of large items ends early, and its cursor leads to the rest', async () => {
  const { p, call, clock } = await serveSmall(pointsFor(10));
  await Promise.all(users.slice(0, 30).flatMap((user) => [p.checkIn(user), p.grant('mei', { points: 1 }, { note })]));
  clock('2026-01-02');
  for (const [path, list, count] of [
    [`${U}/ledger?limit=1000`, 'entries', 30],
    ['/v1/programs/p/entries?from=2026-01-01&to=2026-01-01', 'entries', 60],
    ['/v1/programs/p/at-risk?withinHours=24', 'users', 30],
  ]) {
    const pages = [(await call(`GET ${path}`)).body];
    while (pages.at(-1).nextCursor) pages.push((await call(`GET ${path}&cursor=${pages.at(-1).nextCursor}`)).body);
    const items = pages.flatMap((page) => page[list].map((item) => JSON.stringify(item)));
    expect([pages.length > 1, items.length, new Set(items).size], path).toEqual([true, count, count]);
  }
});

test('a read without a cursor is refused, and says what to ask for', async () => {
  const { daybit, p, call } = await serveSmall({});
  await daybit.webhooks.handle('broken', () => Promise.reject(new Error('down')));
  await Promise.all(
    times(30, () => p.grant('mei', { points: 1 }, { note, privateNote: 'n'.repeat(1000), actor: 'a'.repeat(500) })),
  );
  const worker = daybit.startWorker({ webhookRetryDelaysMs: [] });
  await until(async () => (await daybit.health()).webhooks.givenUp === 30);
  await worker.stop();
  for (let steps = 1; steps <= 40; steps++) await daybit.programs.put('p', pointsFor(steps));
  for (const [cure, line, body] of [
    [/fewer days/, 'POST /v1/program-previews', { rules: pointsFor(1), days: 366 }],
    [/lower limit/, 'GET /v1/programs/p/versions'],
    [/lower limit/, 'GET /v1/deliveries/failed'],
    [/Export this user/, 'GET /v1/users/mei'],
    [/less at a time/, 'GET /v1/reports/active?source=p&from=2016-01-01&to=2026-01-01'],
  ])
    expect(await call(line, body), line).toMatchObject(failure(400, 'invalid_input', cure));
  expect((await daybit.users.export('mei')).programs[0].ledger).toHaveLength(30);
});

test('under the most tasks, items and guarantees, a status and the shop fit, and too many statuses are refused', async () => {
  const widest = (index) => `${index}${'𠀀'.repeat(limits.nameCharacters - 4)}`;
  const full = Object.fromEntries(times(limits.assetsPerAmounts, (asset) => [widest(asset), limits.amount]));
  const prizes = [{ id: widest(0), weight: 1, give: {}, guaranteedBy: 2 }];
  const rules = {
    tasks: times(limits.tasks, (index) => ({ id: widest(index), give: full, per: 'day', limit: limits.amount })),
    items: times(limits.items, (index) => ({ id: widest(1000 + index), cost: full, give: full })),
    pools: Object.fromEntries(times(limits.pools, (index) => [widest(100 + index), { prizes }])),
  };
  const { p, call } = await serve({ rules });
  expect((await call(`GET ${U}`)).body.tasks).toHaveLength(limits.tasks);
  expect((await call(`GET ${U}/items`)).body).toHaveLength(limits.items);
  expect(await p.statuses(users.slice(0, 100))).toHaveLength(100);
  await expect(p.statuses(users)).rejects.toThrow(/larger than 32 MiB. Ask for fewer users/);
});

test('versions are read in parts without a gap', async () => {
  const { daybit } = await serve();
  for (let maxFreezes = 1; maxFreezes <= 40; maxFreezes++) await daybit.programs.put('p', { maxFreezes });
  const versions = await daybit.programs.versions('p', { before: 40, limit: 35 });
  expect(versions.map(({ version }) => version)).toEqual(times(35, (index) => 39 - index));
});

test('an item of a batch whose result does not fit is told that it was handled', async () => {
  const { p, call } = await serveSmall({});
  const items = users.slice(0, 30).map((user) => ({ user, note }));
  const { results } = (await call('POST /v1/programs/p/check-ins', { items })).body;
  expect(new Set(results.map(({ status }) => status))).toEqual(new Set([201, 504]));
  expect((await p.statuses(users.slice(0, 30))).filter(({ checkedInToday }) => checkedInToday)).toHaveLength(30);
});
