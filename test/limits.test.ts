// Limits and encodings at their edges.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addDays, rejectsWith, stage } from './support/scenario.js';
import { onStorages, storages } from './support/storage.js';

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

onStorages(['sqlite', 'mysql', 'postgres'], (storage) => {
  test('an emoji is one character', async () => {
    const { daybit, p } = await stage(storage);
    const [note, idempotencyKey, label] = [1000, 255, 200].map((count) => '🎉'.repeat(count));
    const grant = (options) => p.grant('u', { points: 1 }, options);
    await grant({ note, idempotencyKey });
    expect(await grant({ note, idempotencyKey })).toMatchObject({ replayed: true, entry: { note } });
    expect((await daybit.keys.create({ role: 'read', label })).label).toBe(label);
    await rejectsWith(grant({ note: `${note.slice(2)}ab` }), 'invalid_input', /at most 1000 characters/);
    await rejectsWith(grant({ idempotencyKey: `${idempotencyKey}a` }), 'invalid_input', /1 to 255 characters/);
  });
});

test('an idempotency key with a lone surrogate is refused', async () => {
  const { p } = await stage(storages[0]);
  for (const idempotencyKey of ['order-\ud83c', '\udf89-order'])
    await rejectsWith(p.grant('u', { points: 1 }, { idempotencyKey }), 'invalid_input', /lone surrogate/);
});

test('presence history takes 94 days, also when the clocks go back', async () => {
  const { daybit } = await stage(storages[0], {}, { timeZone: 'Europe/Berlin' });
  const history = (from, to) => daybit.presence('lobby').history({ from, to });
  expect(await history('2025-09-01', addDays('2025-09-01', 93))).toEqual([]);
  expect(await history(new Date(0), new Date(94 * 86_400_000))).toEqual([]);
  await rejectsWith(history('2025-09-01', addDays('2025-09-01', 94)), 'invalid_input', /more than 94 days/);
  await rejectsWith(history(new Date(0), new Date(94 * 86_400_000 + 1)), 'invalid_input', /more than 94 days/);
});

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const tasks = (count, prefix = 't') => times(count, (index) => ({ id: `${prefix}${index}`, give: { points: 1 } }));
const items = (count, prefix = 'i') => times(count, (index) => ({ id: `${prefix}${index}`, cost: {} }));
const issueOf = (call) =>
  call.then(
    () => null,
    ({ issues: [{ path, code }] }) => `${path.join('.')} ${code}`,
  );

test('the lists and numbers of the points system end at their limits', async () => {
  const { daybit, p } = await stage(storages[0], { tasks: tasks(1), items: items(1), makeUp: { windowDays: 3660 } });
  const put = (rules) => daybit.programs.put('q', rules, { dryRun: true });
  const withTask = (more) => put({ tasks: [{ id: 't', give: {}, ...more }] });
  const withLevels = (at) => put({ levels: { asset: 'growth', at } });
  const withPrize = (more) => put({ pools: { c: { prizes: [{ id: 'a', weight: 1, give: {}, ...more }] } } });
  const named = (count, value) => Object.fromEntries(times(count, (index) => [`n${index}`, value ?? index]));
  const ofAssets = (count) => ({
    rewards: [{ id: 'r', count: 'total', every: 1, give: named(count - 199, 1) }],
    tasks: times(199, (index) => ({ id: `t${index}`, give: { n0: 1, [`own${index}`]: 1 } })),
  });
  const boostOf = (count) => ({ tasks: tasks(1), boosts: [{ id: 'b', times: 2, rules: times(count, () => 't0') }] });
  const dryRun = true;
  for (const [limit, call, issue] of [
    [200, (count) => put({ tasks: tasks(count) }), 'rules.tasks too_many'],
    [1000, (count) => put({ items: items(count) }), 'rules.items too_many'],
    [100, (count) => withLevels(named(count)), 'rules.levels.at too_many'],
    [1e15, (gold) => withLevels({ gold }), 'rules.levels.at.gold whole_number'],
    [1e9, (every) => withTask({ every }), 'rules.tasks.0.every whole_number'],
    [1e9, (limit) => withTask({ limit }), 'rules.tasks.0.limit whole_number'],
    [20, (count) => withTask({ give: named(count, 1) }), 'rules.tasks.0.give too_many'],
    [
      1e9,
      (total) => put({ items: [{ id: 'i', cost: {}, stock: { total } }] }),
      'rules.items.0.stock.total whole_number',
    ],
    [100_000, (guaranteedBy) => withPrize({ guaranteedBy }), 'rules.pools.c.prizes.0.guaranteedBy whole_number'],
    [250, (count) => put(boostOf(count)), 'rules.boosts.0.rules too_many'],
    [200, (count) => put(ofAssets(count)), 'rules.tasks too_many_assets'],
    [1e9, (times) => p.completeTask('u', 't0', { times, dryRun }), 'options.times whole_number'],
    [1e9, (times) => p.reverse('u', { key: 'k' }, { times, dryRun }), 'options.times whole_number'],
    [10_000, (quantity) => p.buy('u', 'i0', { quantity, dryRun }), 'options.quantity whole_number'],
    [100, (length) => p.reverse('u', { entry: '1'.repeat(length) }), 'target.entry invalid'],
    [
      366,
      (count) =>
        p.makeUpDays(
          'u',
          times(count, (index) => addDays('2024-01-01', index)),
          { dryRun },
        ),
      'days too_many',
    ],
  ])
    expect([await issueOf(call(limit)), await issueOf(call(limit + 1))]).toEqual([null, issue]);
});

test('a program has 10,000 ids of tasks in all its versions, and as many of items', async () => {
  const { programs } = (await stage(storages[0])).daybit;
  for (let version = 0; version < 50; version++)
    await programs.put('p', { tasks: tasks(200, `t${version}-`), items: items(200, `i${version}-`) });
  for (const dryRun of [true, false]) {
    expect(await issueOf(programs.put('p', { tasks: tasks(1) }, { dryRun }))).toBe('rules.tasks too_many_ids');
    expect(await issueOf(programs.put('p', { items: items(1) }, { dryRun }))).toBe('rules.items too_many_ids');
  }
  expect(await issueOf(programs.put('p', { tasks: tasks(9, 't0-'), items: items(9, 'i0-') }))).toBe(null);
});

/** For ranges such as `^20.19.0 || >=22.12.0`. */
function isInRange(version, range) {
  return [...range.matchAll(/(\^|>=)((\d+)[\d.]*)/g)].some(
    ([, sign, lowest, major]) =>
      version.localeCompare(lowest, 'en', { numeric: true }) >= 0 && (sign === '>=' || version.startsWith(`${major}.`)),
  );
}

test('`engines` is as narrow as those of the strictest dependencies, and scripts/check agrees', async () => {
  const { packages } = JSON.parse(read('package-lock.json'));
  const [, check] = /is_supported='([^']+)'/.exec(read('scripts/check'));
  const admits = (node) =>
    new Function('process', `let code; process.exit = (c) => (code = c); ${check}; return code === 0`)({
      versions: { node },
    });
  const versions = ['20.18.3', '20.19.0', '21.7.3', '22.11.0', '22.12.0', '23.11.0', '24.0.0'];
  expect(versions.filter(admits)).toEqual(['20.19.0', '22.12.0', '24.0.0']);
  // The module roaring does not build on Node 26, though its own `engines` admits it.
  const { engines } = JSON.parse(read('package.json'));
  for (const isAdmitted of [admits, (version) => isInRange(version, engines.node)])
    expect(['25.0.0', '26.0.0'].filter(isAdmitted)).toEqual(['25.0.0']);
  // An install from git builds the pages, so the tools count too.
  const strictest = ['vite', 'vitest'].map((name) => packages[`node_modules/${name}`]);
  const supportedBy = (manifests) =>
    versions.filter((version) => manifests.every((manifest) => isInRange(version, manifest.engines.node)));
  expect(supportedBy([JSON.parse(read('package.json'))])).toEqual(supportedBy(strictest));
});
