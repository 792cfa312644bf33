// Segments by streak and balance, and relative days.
import { expect, test, vi } from 'vitest';
import { collect, crowd, daysFrom, rejectsWith, rowsFor, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query, storages } from '../support/storage.js';

const RICH = { balance: 'p', asset: 'points', atLeast: 100 };

const usersOf = async ({ analytics }, segment) => (await collect(analytics.users(segment))).sort();

/** Options that count the accounts which full passes have read. */
function meter() {
  const seen = { accounts: 0 };
  seen.options = () => {
    let before = 0;
    return {
      onProgress(done) {
        seen.accounts += done - before;
        before = done;
      },
    };
  };
  return seen;
}

const enrich = (p, users) => Promise.all(users.map((user) => p.grant(user, { points: 100 })));

onStorages(ONE_PER_ENGINE, (storage) => {
  test("a relative week or month goes by its source's own today and first day of the week", async () => {
    const { daybit, p, clock } = await stage(storage, { weekStart: 'sunday' });
    clock('2027-03-10');
    const rows = rowsFor({ feb: ['2027-02-28'], sat: ['2027-03-06'], sun: ['2027-03-07'], mon: ['2027-03-08'] });
    await Promise.all([p.importDays(rows), daybit.importEvents('login', rows)]);
    await daybit.flush();
    const active = (source, on) => usersOf(daybit, { active: source, on });
    expect(await active('p', 'this_week')).toEqual(['mon', 'sun']);
    expect(await active('p', 'last_week')).toEqual(['feb', 'sat']);
    expect(await active('login', 'this_week')).toEqual(['mon']);
    expect(await active('p', 'this_month')).toEqual(['mon', 'sat', 'sun']);
    expect(await usersOf(daybit, { firstSeen: 'p', on: 'last_month' })).toEqual(['feb']);
    clock('2027-03-14');
    expect([await active('p', 'this_week'), await active('p', 'last_week')]).toEqual([[], ['mon', 'sun']]);
  });

  test("a relative day goes by its source's own today, also on a later page", async () => {
    const { daybit, p, clock } = await stage(storage, { timeZone: 'Asia/Shanghai' });
    clock('2027-03-10T17:00Z');
    const rows = rowsFor({ a: ['2027-03-10'], b: ['2027-03-10'], old: ['2027-03-04'] });
    await Promise.all([p.importDays(rows), daybit.importEvents('login', rows)]);
    await daybit.flush();
    expect(await usersOf(daybit, { active: 'p', on: 'today' })).toEqual([]);
    expect(await usersOf(daybit, { active: 'p', on: 'yesterday' })).toEqual(['a', 'b']);
    expect(await usersOf(daybit, { firstSeen: 'p', from: '-7d', to: '-2d' })).toEqual(['old']);
    expect(await usersOf(daybit, { active: 'login', from: '2027-03-05', to: '-0d' })).toEqual(['a', 'b']);

    const today = { active: 'login', on: 'today' };
    const { nextCursor: cursor } = await daybit.analytics.usersPage(today, { limit: 1 });
    expect((await daybit.analytics.usersPage(today, { cursor })).users).toHaveLength(1);
    clock('2027-03-11T00:00Z');
    expect((await daybit.analytics.usersPage(today, { cursor })).users).toEqual([]);
  });

  test("a streak follows unsettled freezes and the user's own midnight", async () => {
    const { daybit, p, clock, tap } = await stage(storage);
    await tap('frozen', '2027-03-06', '2027-03-07');
    await p.grant('frozen', { freezes: 2 });
    await tap('lapsed', '2027-03-08');
    clock('2027-03-09T03:00Z');
    await p.checkIn('east', { timeZone: 'Asia/Tokyo' });
    await p.checkIn('hidden');
    await daybit.users.hide('hidden');
    await daybit.users.block('hidden');
    clock('2027-03-09T12:00Z');
    expect(await usersOf(daybit, { balance: 'p', asset: 'freezes', atMost: 1 })).toEqual(['frozen']);
    clock('2027-03-10T14:59:59Z');
    expect(await usersOf(daybit, { streak: 'p' })).toEqual(['east', 'frozen', 'hidden']);
    expect(await usersOf(daybit, { streak: 'p', atLeast: 2 })).toEqual(['frozen']);
    expect(await usersOf(daybit, { balance: 'p', asset: 'freezes' })).toEqual([]);
    clock('2027-03-10T15:00Z');
    expect(await usersOf(daybit, { streak: 'p' })).toEqual(['frozen', 'hidden']);
    clock('2027-03-10T14:59:58Z');
    expect(await usersOf(daybit, { streak: 'p' })).toEqual(['east', 'frozen', 'hidden']);
  });

  test('a campaign whose end is moved back is answered from older months', async () => {
    const { daybit, p, clock, tap } = await stage(storage);
    clock('2027-03-20');
    await p.importDays(rowsFor({ long: daysFrom('2026-11-01', '2027-03-19'), late: ['2027-03-19'] }));
    await tap('long', '2027-03-20');
    expect(await usersOf(daybit, { streak: 'p' })).toEqual(['late', 'long']);
    await daybit.programs.put('p', { ends: '2026-12-10' });
    const { streak } = await p.status('long');
    expect(await usersOf(daybit, { streak: 'p' })).toEqual(['long']);
    expect(await usersOf(daybit, { streak: 'p', atLeast: streak, atMost: streak })).toEqual(['long']);
  });

  test('a balance is that of the wallet, without what is due to expire, and freezes stay in the program', async () => {
    const { daybit, p, clock } = await stage(storage, { assets: { points: { expires: { days: 1 } } } });
    await daybit.programs.put('side', { wallet: 'p' });
    const side = daybit.program('side');
    clock('2027-03-01');
    await p.grant('owner', { points: 100, freezes: 1 });
    clock('2027-03-02T23:59:59Z');
    await side.grant('joined', { points: 100, freezes: 1 });
    expect(await usersOf(daybit, { ...RICH, balance: 'side' })).toEqual(['joined', 'owner']);
    expect(await usersOf(daybit, { balance: 'side', asset: 'freezes' })).toEqual(['joined']);
    expect(await usersOf(daybit, { balance: 'p', asset: 'freezes' })).toEqual(['owner']);
    clock('2027-03-03T00:00Z');
    expect(await usersOf(daybit, RICH)).toEqual(['joined']);
  });

  test('a reading is shared, and ends with a minute or a flush in any process', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    const other = await open(options);
    const seen = meter();
    const count = (segment = RICH) => daybit.analytics.count(segment, seen.options());
    clock('2027-03-01T12:00:00Z');
    await enrich(p, crowd(3));
    await daybit.flush();
    const either = { or: [RICH, { ...RICH, atLeast: 7 }, { streak: 'p' }] };
    expect(await Promise.all([count(either), count(either), count(either)])).toEqual([3, 3, 3]);
    await enrich(p, ['a']);
    clock('2027-03-01T12:00:59Z');
    expect([await count(), seen.accounts]).toEqual([3, 3]);
    expect(await daybit.analytics.has(RICH, 'a')).toBe(true);
    clock('2027-03-01T12:01:00Z');
    expect(await count()).toBe(4);

    await enrich(other.program('p'), ['b']);
    await daybit.flush();
    expect(await count()).toBe(5);
    await enrich(other.program('p'), ['c']);
    await other.flush();
    expect(await count()).toBe(6);

    await daybit.users.erase('c');
    await daybit.users.merge('a', 'b', { balances: 'add' });
    await daybit.flush();
    expect(await usersOf(daybit, RICH)).toEqual(['b', ...crowd(3)]);
    expect(await usersOf(daybit, { not: RICH })).toEqual([]);
  });

  test('paging reads everyone once, however long it takes and whichever process answers', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    const seen = meter();
    const users = crowd(1100);
    await Promise.all(users.map((user, index) => p.grant(user, { points: index % 2 ? 100 : 1 })));
    const listed = [];
    let cursor;
    const turn = async ({ analytics }, limit = 100) => {
      const page = await analytics.usersPage(RICH, { limit, cursor, ...seen.options() });
      listed.push(...page.users);
      cursor = page.nextCursor;
    };
    await turn(daybit);
    // Whoever reads this row fails, so the next page proves that it read none.
    await p.grant('extra', { points: 1 });
    await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'extra'");
    clock('2026-01-01T12:05:00Z');
    await turn(daybit);
    await query(options.database, "DELETE FROM daybit_members WHERE user_id = 'extra'");

    await turn(await open(options));
    await enrich(p, ['newcomer']);
    await daybit.flush();
    await turn(daybit, 1000);
    expect(cursor).toBeNull();
    expect(listed.sort()).toEqual(['newcomer', ...users.filter((_, index) => index % 2)].sort());
    expect(seen.accounts).toBe(1100);
  });

  test('a damaged row is an error, and is not remembered', async () => {
    const { daybit, p, options } = await stage(storage);
    await enrich(p, ['a', 'b']);
    await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'a'");
    await rejectsWith(daybit.analytics.count(RICH), 'damaged', /user "a"/);
    await rejectsWith(daybit.analytics.count({ streak: 'p' }), 'damaged');
    await query(options.database, "DELETE FROM daybit_members WHERE user_id = 'a'");
    expect(await daybit.analytics.count(RICH)).toBe(1);
  });
});

test('a reading ends after a minute also while the `now` clock stands still', async () => {
  const { daybit, p } = await stage(storages[0]);
  expect(await daybit.analytics.count(RICH)).toBe(0);
  await enrich(p, ['a']);
  const later = performance.now() + 60_000;
  const monotonic = vi.spyOn(performance, 'now').mockReturnValue(later);
  expect(await daybit.analytics.count(RICH).finally(() => monotonic.mockRestore())).toBe(1);
});

test('only so many readings are kept, and the oldest goes first', async () => {
  const { daybit, p } = await stage(storages[0]);
  await enrich(p, ['a']);
  const seen = meter();
  const ask = (round) =>
    daybit.analytics.count(
      { or: crowd(100).map((_, n) => ({ ...RICH, atLeast: 1 + 100 * round + n })) },
      seen.options(),
    );
  for (let round = 0; round <= 10; round++) await ask(round);
  await ask(10);
  expect(seen.accounts).toBe(11);
  await ask(0);
  expect(seen.accounts).toBe(12);
});

test('a page without its reading finds users who are far from its cursor', async () => {
  const { daybit, p, options } = await stage(storages[0]);
  await enrich(p, ['a']);
  await enrich(p, ['b']);
  await query(options.database, "UPDATE daybit_counters SET value = 2000000 WHERE name = 'slots'");
  await enrich(p, ['far']);
  const { nextCursor: cursor } = await daybit.analytics.usersPage(RICH, { limit: 1 });
  await daybit.flush();
  expect(await daybit.analytics.usersPage(RICH, { cursor })).toEqual({ users: ['b', 'far'], nextCursor: null });
});

test('a faulty segment is refused by its field, before any account is read', async () => {
  const { daybit, p } = await stage(storages[0]);
  await p.checkIn('a');
  await daybit.track('login', 'a');
  const seen = meter();
  for (const [segment, message, code = 'invalid_input'] of [
    [{ streak: 'p', atLeast: 0 }, /^segment.and\[1\].atLeast must be a whole number from 1/],
    [{ streak: 'p', atLeast: 3, atMost: 2 }, /^segment.and\[1\].atMost is below atLeast/],
    [{ balance: 'p' }, /^segment.and\[1\].asset is missing/],
    [{ streak: 'p', on: 'today' }, /has no key "on"/],
    [{ active: 'p', on: 'tomorrow' }, /^segment.and\[1\].on must be .* or -7d/],
    [{ active: 'p', from: 'this_week', to: 'today' }, /^segment.and\[1\].from must be .* or -7d/],
    [{ active: 'p', from: '7d', to: 'today' }, /^segment.and\[1\].from must be .* or -7d/],
    [{ active: 'p', from: 'today', to: '-1d' }, /^from \(2026-01-01\) is after to \(2025-12-31\)/],
    [{ active: 'p', from: '-30000d', to: 'today' }, /^from \(-30000d\) is before 1970/],
    [{ or: Array(6).fill({ active: 'p', from: '-20000d', to: 'today' }) }, /more than 100000 days/],
    [{ or: Array(100).fill(RICH) }, /more than 100 nodes of streak or balance/],
    [{ streak: 'login' }, /no program "login"/, 'not_found'],
  ])
    await rejectsWith(daybit.analytics.count({ and: [{ streak: 'p' }, segment] }, seen.options()), code, message);
  expect(seen.accounts).toBe(0);
});
