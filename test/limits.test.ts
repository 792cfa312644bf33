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
