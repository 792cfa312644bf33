import { expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../src/plumbing/limits.js';
import { purge } from '../../src/store/purge.js';
import { crowd, daysFrom, rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, storages } from '../support/storage.js';

const POINTS = { asset: 'points' };
const gift = (give) => ({ wallet: 'p', rewards: [{ id: 'gift', count: 'total', every: 1, give }] });
const brief = (lines) =>
  lines.map(({ program, entry, amount, balance }) => `${program} ${entry.kind} ${amount} ${balance}`);

async function pagesOf(program, user, options) {
  const pages = [];
  let cursor;
  do {
    const page = await program.statement(user, { ...POINTS, ...options, cursor });
    pages.push(page.lines);
    cursor = page.nextCursor;
  } while (cursor !== null);
  return pages;
}

const linesOf = async (program, user, options) => brief((await pagesOf(program, user, options)).flat());

async function withSpring(daybit, give = { points: 50 }) {
  await daybit.programs.put('spring', gift(give));
  return daybit.program('spring');
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('the writes of one instant keep their order across programs', {}, async ({ daybit, p }) => {
    const spring = await withSpring(daybit);
    await p.grant('u', { gems: 1 });
    await spring.checkIn('u');
    await p.spend('u', { points: 50 });
    await spring.setTimeZone('u', 'Europe/Paris');
    await p.grant('u', { points: 7, gems: 1 });
    await spring.spend('u', { points: 7 });
    await spring.grant('u', { points: 3 });
    const all = ['spring grant 3 3', 'spring spend -7 0', 'p grant 7 7', 'p spend -50 0', 'spring check_in 50 50'];
    for (const limit of [1, 2, 5, 50]) expect(await linesOf(p, 'u', { limit })).toEqual(all);
    expect(await linesOf(spring, 'u')).toEqual(all);
    expect(await pagesOf(p, 'u', { limit: 5 })).toHaveLength(1);
    expect(await p.statement('nobody', POINTS)).toEqual({ lines: [], nextCursor: null });
    expect(await p.statement('u', { asset: 'stars' })).toEqual({ lines: [], nextCursor: null });
  });

  scenario('entries from before wallet versions go by their times', {}, async ({ daybit, p, clock, options }) => {
    const spring = await withSpring(daybit);
    await spring.checkIn('u');
    clock('2026-01-02');
    await p.spend('u', { points: 20 });
    clock('2026-01-03');
    await p.spend('u', { points: 30 });
    await spring.checkIn('u');
    await p.spend('u', { points: 50 });
    await query(
      options.database,
      'UPDATE daybit_ledger SET booked_day = NULL, wallet_version = NULL, written_ms = at_ms',
    );
    await spring.grant('u', { points: 1 });
    expect(await linesOf(p, 'u', { limit: 2 })).toEqual([
      'spring grant 1 1',
      'p spend -50 0',
      'p spend -30 50',
      'spring check_in 50 80',
      'p spend -20 30',
      'spring check_in 50 50',
    ]);
  });

  scenario(
    'later writes do not disturb the pages',
    { assets: { points: { expires: { days: 1 } } } },
    async ({ daybit, p, clock }) => {
      for (const points of [1, 2, 3]) await p.grant('u', { points });
      const { nextCursor: cursor } = await p.statement('u', { ...POINTS, limit: 1 });
      await (await withSpring(daybit)).checkIn('u');
      await p.spend('u', { points: 4 });
      clock('2026-01-09');
      expect(brief((await p.statement('u', { ...POINTS, cursor })).lines)).toEqual(['p grant 2 3', 'p grant 1 1']);
      await daybit.users.erase('u');
      await p.grant('u', { points: 9 });
      expect(await p.statement('u', { ...POINTS, cursor })).toEqual({ lines: [], nextCursor: null });
    },
  );

  scenario(
    'an expiry that is due is written first, and once',
    { assets: { points: { expires: { days: 2 } } } },
    async ({ daybit, p, tap, clock }) => {
      const spring = await withSpring(daybit);
      await p.grant('u', { points: 5, gems: 1 });
      await tap('other', '2026-01-02');
      await p.grant('u', { points: 6 });
      await daybit.users.block('u');
      clock('2026-02-01');
      await p.statement('u', { asset: 'gems' });
      expect((await p.ledger('u')).entries).toHaveLength(2);
      const all = ['p expire -6 0', 'p expire -5 6', 'p grant 6 11', 'p grant 5 5'];
      expect(await Promise.all([linesOf(spring, 'u'), linesOf(p, 'u')])).toEqual([all, all]);
      const { lines } = await spring.statement('u', POINTS);
      expect(lines.map(({ lastDay }) => lastDay)).toEqual(['2026-01-04', '2026-01-03', undefined, undefined]);
    },
  );

  scenario('an entry that only makes or repays a debt has a line', {}, async ({ p }) => {
    const { entry } = await p.grant('u', { points: 10 });
    await p.spend('u', { points: 10 });
    await p.reverse('u', { entry: entry.id });
    await p.grant('u', { points: 4 });
    await p.grant('u', { points: 8 });
    expect(await linesOf(p, 'u')).toEqual([
      'p grant 2 2',
      'p grant 0 0',
      'p reversal 0 0',
      'p spend -10 0',
      'p grant 10 10',
    ]);
  });

  scenario(
    "a reversal's line has the wallet's debt of its asset, also from an empty balance",
    {},
    async ({ daybit, p }) => {
      const spring = await withSpring(daybit);
      const { entry } = await spring.grant('u', { points: 10, gems: 1 });
      const gems = await p.grant('u', { gems: 2 });
      await p.spend('u', { points: 7 });
      await spring.reverse('u', { entry: entry.id }, { amounts: { points: 4 } });
      await spring.reverse('u', { entry: entry.id });
      await p.reverse('u', { entry: gems.entry.id });
      const debtsOf = async (asset) =>
        (await p.statement('u', { asset })).lines.map(({ amount, debt }) => [amount, debt ?? 0]);
      expect(await debtsOf('points')).toEqual([
        [0, 7],
        [-3, 1],
        [-7, 0],
        [10, 0],
      ]);
      expect(await debtsOf('gems')).toEqual([
        [-2, 0],
        [-1, 0],
        [2, 0],
        [1, 0],
      ]);
    },
  );

  scenario('freezes are listed only in their own program', { maxFreezes: 5 }, async ({ daybit, p }) => {
    await daybit.programs.put('spring', { wallet: 'p', maxFreezes: 5 });
    await p.grant('u', { freezes: 1 });
    await daybit.program('spring').grant('u', { freezes: 2 });
    expect(await linesOf(p, 'u', { asset: 'freezes' })).toEqual(['p grant 1 1']);
    expect(await linesOf(daybit.program('spring'), 'u', { asset: 'freezes' })).toEqual(['spring grant 2 2']);
  });

  scenario('a merge ends one statement and goes on in the other', {}, async ({ daybit, p }) => {
    const spring = await withSpring(daybit);
    for (const user of ['guest', 'u']) await spring.checkIn(user);
    await p.grant('guest', { points: 5 });
    await daybit.users.merge('guest', 'u', { balances: 'add' });
    expect(await linesOf(p, 'guest')).toEqual(['p merge -55 0', 'p grant 5 55', 'spring check_in 50 50']);
    expect(await linesOf(p, 'u')).toEqual(['spring merge -50 55', 'p merge 55 105', 'spring check_in 50 50']);
  });

  scenario('packed entries read the same, and dropped ones are carried forward', {}, async ({ daybit, p, clock }) => {
    const spring = await withSpring(daybit);
    for (const day of daysFrom('2026-01-30', '2026-02-02')) {
      clock(day);
      await spring.checkIn('u');
      await p.spend('u', { points: 20 });
    }
    clock('2026-03-10');
    const pages = await pagesOf(p, 'u', { limit: 3 });
    await daybit.archive();
    expect(await pagesOf(p, 'u', { limit: 3 })).toEqual(pages);
    await daybit.archive({ ledgerDays: 37 });
    const kept = await linesOf(p, 'u', { limit: 1 });
    expect(kept.slice(0, -1)).toEqual(brief(pages.flat()).slice(0, kept.length - 1));
    expect(kept.at(-1)).toBe('p carried_forward 60 60');
  });

  scenario("a deleted program's entries are carried forward", {}, async ({ daybit, p }) => {
    await (await withSpring(daybit)).checkIn('u');
    for (const points of [20, 1]) await p.spend('u', { points });
    const { nextCursor: cursor } = await p.statement('u', { ...POINTS, limit: 1 });
    await daybit.programs.delete('spring', { confirm: 'spring' });
    const rest = ['p spend -20 30', 'p carried_forward 50 50'];
    expect(brief((await p.statement('u', { ...POINTS, cursor })).lines)).toEqual(rest);
    expect(await linesOf(p, 'u')).toEqual(['p spend -1 29', ...rest]);
  });

  async function withSpendsIn(daybit, p, ...names) {
    for (const name of new Set(names)) await daybit.programs.put(name, { wallet: 'p' });
    for (const name of names) {
      await p.grant('u', { points: 100 });
      await daybit.program(name).spend('u', { points: 80 }, { note: 'a mug' });
    }
  }

  scenario("deleted programs' entries keep their places, without their texts", {}, async ({ daybit, p }) => {
    await withSpendsIn(daybit, p, 'spring', 'fall', 'spring');
    const { nextCursor: cursor } = await p.statement('u', { ...POINTS, limit: 2 });
    for (const name of ['spring', 'fall']) await daybit.programs.delete(name, { confirm: name });
    const all = [60, 40, 20].flatMap((left) => [`p carried_forward -80 ${left}`, `p grant 100 ${left + 80}`]);
    for (const limit of [1, 50]) expect(await linesOf(p, 'u', { limit })).toEqual(all);
    const { lines } = await p.statement('u', { ...POINTS, cursor });
    expect(brief(lines)).toEqual(all.slice(2));
    expect(Object.keys(lines[0].entry)).toEqual(['id', 'at', 'kind', 'changes']);
  });

  scenario("a deleted program's lines go with the entries that are dropped", {}, async ({ daybit, p, clock }) => {
    for (const day of ['2026-01-01', '2026-01-02', '2026-03-01']) {
      clock(day);
      await withSpendsIn(daybit, p, 'spring');
      clock(`${day}T13:00:00Z`);
      await p.grant('u', { points: 1 });
    }
    await daybit.programs.delete('spring', { confirm: 'spring' });
    await daybit.archive({ ledgerDays: 10 });
    expect(await linesOf(p, 'u')).toEqual([
      'p grant 1 63',
      'p carried_forward -80 62',
      'p grant 100 142',
      'p carried_forward 42 42',
    ]);
  });

  scenario('a statement is the same before a purge as after it', {}, async ({ daybit, p, options }) => {
    await withSpendsIn(daybit, p, 'spring', 'spring');
    const step = vi.spyOn(purge, 'step').mockRejectedValue(new Error('not yet'));
    onTestFinished(() => step.mockRestore());
    const other = await open({ ...options, onError() {} });
    await other.programs.delete('spring', { confirm: 'spring' });
    const before = await pagesOf(p, 'u', { limit: 1 });
    expect(brief(before.flat()).slice(0, 2)).toEqual(['p carried_forward -80 40', 'p grant 100 120']);
    expect(await query(options.database, 'SELECT 1 FROM daybit_memos')).toHaveLength(0);
    step.mockRestore();
    await daybit.programs.put('last', {});
    await daybit.programs.delete('last', { confirm: 'last' });
    expect(await query(options.database, 'SELECT 1 FROM daybit_memos')).toHaveLength(1);
    expect(await pagesOf(p, 'u', { limit: 1 })).toEqual(before);
  });

  scenario('a statement ends where its balances can no longer be known', {}, async ({ daybit, p }) => {
    const { deletedMoves } = limits;
    onTestFinished(() => void Object.assign(limits, { deletedMoves }));
    Object.assign(limits, { deletedMoves: 1 });
    await withSpendsIn(daybit, p, 'spring', 'spring');
    await daybit.programs.delete('spring', { confirm: 'spring' });
    for (const limit of [1, 2, 50])
      expect(await linesOf(p, 'u', { limit })).toEqual([
        'p carried_forward -80 40',
        'p grant 100 120',
        'p carried_forward 20 20',
      ]);
  });

  scenario('a page passes over only so many entries', {}, async ({ p }) => {
    const { statementPassed } = limits;
    onTestFinished(() => void Object.assign(limits, { statementPassed }));
    Object.assign(limits, { statementPassed: 140 });
    await p.grant('u', { points: 1 });
    await Promise.all(crowd(300).map(() => p.grant('u', { gems: 1 })));
    await p.grant('u', { points: 2 });
    expect((await pagesOf(p, 'u')).map(brief)).toEqual([['p grant 2 3'], [], ['p grant 1 1']]);
  });

  test('entries that do not add up to the balance are reported', async () => {
    const { p, options } = await stage(storage);
    for (const points of [1, 2]) await p.grant('u', { points });
    await query(options.database, 'DELETE FROM daybit_ledger WHERE version = 1');
    await rejectsWith(p.statement('u', POINTS), 'damaged', /ledger of user "u"/);
  });
});

test('a cursor fits only the statement that gave it', async () => {
  const { daybit, p } = await stage(storages[0]);
  for (const user of ['u', 'u', 'v', 'v']) await p.grant(user, { points: 1, gems: 1 });
  const { nextCursor: cursor } = await p.statement('u', { ...POINTS, limit: 1 });
  const altered = cursor.slice(0, 24) + (cursor[24] === 'A' ? 'B' : 'A') + cursor.slice(25);
  for (const wrong of ['', '1-1', altered, cursor.slice(0, -4)])
    await rejectsWith(p.statement('u', { ...POINTS, cursor: wrong }), 'invalid_input', /options.cursor/);
  await rejectsWith(p.statement('v', { ...POINTS, cursor }), 'invalid_input', /options.cursor/);
  await rejectsWith(p.statement('u', { asset: 'gems', cursor }), 'invalid_input', /options.cursor/);
  await rejectsWith(daybit.program('daily').statement('u', { ...POINTS, cursor }), 'invalid_input', /options.cursor/);
  await rejectsWith(p.statement('u', {}), 'invalid_input', /options.asset/);
});

test('a user in many programs of a wallet gets every line, by cursors that fit in a URL', async () => {
  const { daybit, p } = await stage(storages[0]);
  const names = crowd(60, 'c');
  for (const name of names) await daybit.programs.put(name, { wallet: 'p' });
  const written = [...names, ...Array(20).fill('c7'), ...names.toReversed()];
  for (const name of written) await daybit.program(name).grant('u', { points: 1 });
  const expected = written.map((name, index) => `${name} grant 1 ${index + 1}`).reverse();
  expect(await linesOf(p, 'u')).toEqual(expected);
  const { nextCursor } = await p.statement('u', POINTS);
  expect(nextCursor.length / names.length).toBeLessThan(limits.tokenCharacters / limits.programsPerWallet);
});
