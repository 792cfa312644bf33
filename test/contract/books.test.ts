import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { expectBooksToAddUp, lineOf, pagedEntries } from '../support/books.js';
import { collect, crowd, rejectsWith, scenariosOn, stage } from '../support/scenario.js';
import { connectPostgres, ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';

const MARCH = { from: '2027-03-01', to: '2027-03-31' };
const daily = (give) => [{ id: 'daily', count: 'total', every: 1, give }];
const shanghai = { timeZone: 'Asia/Shanghai', assets: { points: { expires: { days: 2 } } }, maxFreezes: 3 };
const reportOf = (daybit, range = MARCH, by = 'month') => daybit.analytics.rewards({ program: 'p', ...range, by });
const exported = async (daybit, options) =>
  (await collect(daybit.transfer.export('ledger', { program: 'p', ...options }))).join('');

async function addSharer(daybit) {
  const rewards = daily({ points: 5, freezes: 1 });
  await daybit.programs.put('spring', { wallet: 'p', timeZone: 'America/Los_Angeles', maxFreezes: 3, rewards });
  return daybit.program('spring');
}

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario("a program's books go by the today of its wallet", shanghai, async ({ daybit, clock }) => {
    const spring = await addSharer(daybit);
    clock('2027-03-01T15:59:59Z');
    await spring.checkIn('mei');
    const isComplete = async () => (await daybit.analytics.rewards({ program: 'spring', ...MARCH }))[0].complete;
    expect(await isComplete()).toBe(false);
    clock('2027-03-01T16:00:00Z');
    expect(await isComplete()).toBe(true);
    expect((await daybit.sources()).filter((source) => 'walletToday' in source)).toMatchObject([
      { name: 'spring', today: '2027-03-01', walletToday: '2027-03-02' },
    ]);
  });

  scenario("a wallet's owner lists the whole wallet by its own days", shanghai, async ({ daybit, p, clock }) => {
    const spring = await addSharer(daybit);
    clock('2027-02-28T15:59:59Z');
    await p.grant('mei', { points: 1 });
    clock('2027-02-28T16:00:00Z');
    await p.grant('kai', { points: 2, freezes: 1 });
    await spring.checkIn('mei');
    clock('2027-03-01T15:59:59Z');
    await p.spend('mei', { points: 3 });
    await daybit.users.erase('kai');
    clock('2027-03-09');

    expect((await expectBooksToAddUp(daybit, 'p', MARCH)).map(lineOf)).toEqual([
      '03-01 p mei spend -3 points',
      '03-01 p null grant +1 freezes +2 points',
      '03-01 p null erase -1 freezes -2 points',
      '03-01 spring mei check_in +5 points',
      '03-04 p mei expire -3 points',
    ]);
    expect((await expectBooksToAddUp(daybit, 'spring', MARCH)).map(lineOf)).toEqual([
      '03-01 spring mei check_in +1 freezes +5 points',
    ]);
    const own = await p.entriesPage({ ...MARCH, own: true });
    expect([own.entries.map(({ program }) => program).join(), own.wholeFrom]).toEqual(['p,p,p,p', null]);
    expect((await reportOf(daybit))[1]).toMatchObject({ asset: 'points', opening: 1, issued: 7, outstanding: 0 });
  });

  const shop = {
    ...shanghai,
    tasks: [{ id: 'order', give: { points: 10 } }],
    items: [
      { id: 'mug', cost: { points: 30 } },
      { id: 'freeze', cost: { points: 5 }, give: { freezes: 1 } },
    ],
  };

  scenario('tasks, sales, refunds, debts and merges add up', shop, async ({ daybit, p, clock }) => {
    clock('2027-03-01');
    const order = await p.completeTask('mei', 'order', { times: 10 });
    const mugs = await p.buy('mei', 'mug', { quantity: 2 });
    await p.buy('mei', 'freeze');
    await p.spend('mei', { points: 15 });
    clock('2027-03-02');
    await p.reverse('mei', { entry: order.entry.id }, { times: 4 });
    for (const guest of ['added', 'dropped']) await p.grant(guest, { points: 7, freezes: 3 });
    await daybit.users.merge('added', 'mei', { balances: 'add' });
    await daybit.users.merge('dropped', 'mei', { balances: 'drop' });
    clock('2027-03-06');
    await p.reverse('mei', { entry: mugs.entry.id });

    await expectBooksToAddUp(daybit, 'p', MARCH);
    expect((await reportOf(daybit))[1]).toEqual({
      period: '2027-03',
      asset: 'points',
      opening: 0,
      issued: 114,
      refunded: 60,
      spent: 80,
      expired: 47,
      takenBack: 40,
      erased: 7,
      outstanding: 0,
      byRule: { order: 100 },
      byItem: { freeze: 5, mug: 60 },
      complete: false,
    });
  });

  scenario('entries keep their days when the clock of the rules changes', {}, async ({ daybit, p, clock }) => {
    const clocks = [
      { timeZone: 'Pacific/Kiritimati' },
      { timeZone: 'Pacific/Pago_Pago', dayStart: '06:00' },
      { timeZone: 'Pacific/Kiritimati' },
      {},
    ];
    clock('2027-03-10T11:00:00Z');
    for (const [index, rules] of clocks.entries()) {
      await daybit.programs.put('p', rules);
      await p.grant('mei', { points: 10 ** index });
    }
    expect((await expectBooksToAddUp(daybit, 'p', MARCH)).map(lineOf)).toEqual([
      '03-09 p mei grant +10 points',
      '03-10 p mei grant +1000 points',
      '03-11 p mei grant +1 points',
      '03-11 p mei grant +100 points',
    ]);
  });

  scenario('an export from the start adds up, whatever is gone', {}, async ({ daybit, p, clock }) => {
    const linesTo = async (to) =>
      parse(await exported(daybit, { to }), { columns: true }).map(
        ({ bookedOn, user, kind, amount }) => `${bookedOn.slice(5)} ${user || null} ${kind} ${amount}`,
      );
    const spring = await addSharer(daybit);
    clock('2027-03-01');
    await p.grant('aged', { points: 100 });
    await p.grant('mei', { points: 5 });
    clock('2027-03-05');
    await p.grant('mei', { points: 6 });
    clock('2027-04-20');
    await daybit.archive({ ledgerDays: 10 });
    await daybit.users.erase('aged');
    const [mei, aged] = ['03-05 mei carried_forward 11', '04-20 null erase -100'];
    expect(await linesTo()).toEqual([mei, aged, '03-05 null carried_forward 100']);
    expect(await linesTo('2027-03-02')).toEqual(['03-02 null carried_forward 105']);
    expect(await linesTo('2027-02-28')).toEqual([]);

    await spring.grant('kai', { points: 30 });
    await daybit.users.erase('kai');
    await daybit.programs.delete('spring', { confirm: 'spring' });
    expect(await linesTo()).toEqual([mei, aged, '04-20 null erase -30', '04-20 null carried_forward 130']);
    expect(await reportOf(daybit, { from: '2027-04-01', to: '2027-04-30' })).toMatchObject([{ outstanding: 11 }]);
  });

  scenario('entries are found after a clock was ahead, and after its repair', {}, async ({ daybit, p, clock }) => {
    clock('2027-03-01');
    for (const user of ['mei', 'kai'])
      for (const day of [10, 20]) await p.grant(user, { points: day }, { lastDay: `2027-03-${day}` });
    clock('2027-08-01');
    await p.grant('mei', { gems: 1 });
    await daybit.archive();
    clock('2027-03-02');
    await p.grant('mei', { gems: 2 });
    await daybit.verify({ repair: true });
    await daybit.users.erase('kai');
    clock('2027-08-02');

    const lines = (await expectBooksToAddUp(daybit, 'p', MARCH)).map(lineOf);
    expect(lines.filter((line) => line > '03-02' && line < '03-12')).toEqual([
      '03-02 p mei grant +2 gems',
      '03-02 p null erase -30 points',
      '03-11 p mei expire -10 points',
      '03-11 p mei grant +10 points',
      '03-11 p mei expire -10 points',
      '03-11 p null expire -10 points',
      '03-11 p null grant +10 points',
    ]);
  });

  scenario('pages lose and double nothing beside packing and erasures', shanghai, async ({ daybit, p, clock }) => {
    const [spring, users] = [await addSharer(daybit), crowd(70)];
    for (const time of ['2027-02-28T20:00:00Z', '2027-03-01T04:00:00Z']) {
      clock(time);
      await Promise.all(users.flatMap((user) => [p.grant(user, { gems: 1 }), p.grant(user, { gems: 2 })]));
      await Promise.all(users.slice(0, 5).map((user) => spring.grant(user, { gems: 4 })));
    }
    clock('2027-04-20');
    const ids = (await collect(p.entries(MARCH))).map(({ entry }) => entry.id);
    const steps = [() => daybit.users.erase('u69'), () => daybit.archive(), () => daybit.users.erase('u0')];
    const paged = await pagedEntries(p, { ...MARCH, limit: 70 }, () => steps.shift()?.());
    expect([ids.length, paged.map(({ entry }) => entry.id)]).toEqual([290, ids]);
  });

  scenario('a read writes the expiries that its range needs, once', {}, async ({ daybit, p, clock, options }) => {
    clock('2027-03-01');
    await p.setTimeZone('ahead', 'Pacific/Kiritimati');
    await p.setTimeZone('behind', 'Pacific/Pago_Pago');
    const lastDays = { early: '03-05', late: '03-15', ahead: '03-20', behind: '03-19', later: '03-20' };
    for (const [user, day] of Object.entries(lastDays)) await p.grant(user, { points: 1 }, { lastDay: `2027-${day}` });
    const written = async () =>
      (await query(options.database, "SELECT 1 FROM daybit_ledger WHERE kind = 'expire'")).length;

    clock('2027-03-20T10:30:00Z');
    const [{ expired }] = (await reportOf(daybit, { from: '2027-03-06', to: '2027-03-15' }, 'day')).slice(0, 1);
    expect([expired, await written()]).toEqual([1, 1]);
    const other = await open(options);
    const reports = await Promise.all([daybit, other, daybit, other].map((one) => reportOf(one)));
    expect(reports).toMatchObject(Array(4).fill([{ expired: 3, outstanding: 2 }]));

    clock('2027-03-20T11:00:00Z');
    expect((await expectBooksToAddUp(daybit, 'p', { ...MARCH, from: '2027-03-02' })).map(lineOf)).toEqual([
      '03-06 p early expire -1 points',
      '03-16 p late expire -1 points',
      '03-20 p ahead expire -1 points',
      '03-20 p behind expire -1 points',
    ]);
  });

  scenario('the answer says from when it is whole', shanghai, async ({ daybit, p, clock }) => {
    for (const day of ['2027-03-01', '2027-03-05', '2027-03-12']) {
      clock(`${day}T20:00:00Z`);
      await p.grant(day === '2027-03-05' ? 'gone' : 'mei', { gems: 1 });
      await daybit.users.erase('gone');
    }
    const wholeFrom = async (from) => (await p.entriesPage({ ...MARCH, from })).wholeFrom;
    await daybit.archive({ ledgerDays: 9 });
    expect([await wholeFrom('2027-03-02'), await wholeFrom('2027-03-03')]).toEqual(['2027-03-03', null]);
    await daybit.archive({ ledgerDays: 3 });
    expect([await wholeFrom('2027-03-01'), await wholeFrom('2027-03-07')]).toEqual(['2027-03-07', null]);
    expect(await expectBooksToAddUp(daybit, 'p', { ...MARCH, from: '2027-03-07' })).toHaveLength(1);

    const told = [];
    const onPartial = (day) => told.push(day);
    await collect(p.entries({ ...MARCH, onPartial }));
    await collect(p.entries({ ...MARCH, from: '2027-03-07', onPartial }));
    await exported(daybit, { onPartial });
    expect(told).toEqual(['2027-03-07', '2027-03-07']);
  });

  scenario('a deleted program of the wallet leaves its sums', shanghai, async ({ daybit, p, clock }) => {
    const spring = await addSharer(daybit);
    clock('2027-03-01');
    for (const user of ['mei', 'kai']) await spring.checkIn(user);
    await daybit.flush();
    await spring.spend('mei', { points: 2 });
    await p.grant('mei', { points: 1 });
    await daybit.programs.delete('spring', { confirm: 'spring' });
    await daybit.flush();

    expect((await expectBooksToAddUp(daybit, 'p', MARCH)).map(lineOf)).toEqual([
      '03-01 p mei grant +1 points',
      '03-01 spring null carried_forward +10 points -2 points',
    ]);
    const first = await p.entriesPage({ ...MARCH, limit: 1 });
    expect(await p.entriesPage({ ...MARCH, cursor: first.nextCursor })).toMatchObject({
      entries: [{ program: 'spring' }],
      wholeFrom: '2027-03-02',
    });
    for (const range of [{}, MARCH]) {
      const lines = parse(await exported(daybit, range), { columns: true });
      expect(lines.reduce((total, { amount }) => total + Number(amount), 0)).toBe(9);
    }
  });
});

onStorages(['sqlite'], (storage) => {
  test('an export of the ledger takes a range, and has every field', async () => {
    const pools = { chest: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 } }] } };
    const items = [{ id: 'draw', cost: { points: 5 }, give: { chest: 1 } }];
    const { daybit, p, clock } = await stage(storage, { ...shanghai, pools, items });
    clock('2027-02-28T15:00:00Z');
    await p.grant('=mei', { points: 9 });
    clock('2027-02-28T17:00:00Z');
    const remarks = { note: 'hi', privateNote: 'ticket', actor: 'ann', idempotencyKey: 'k' };
    const { entry } = await p.buy('=mei', 'draw', remarks);
    await p.grant('gone', { points: 1 }, remarks);
    await daybit.users.erase('gone');

    const text = await exported(daybit, MARCH);
    expect(text).toMatch(/^user,id,at,kind,day,asset,amount,rule,note,program,bookedOn,pool,prize,/);
    const bought = { user: "'=mei", id: entry.id, program: 'p', bookedOn: '2027-03-01', item: 'draw', quantity: '1' };
    expect(parse(text, { columns: true })).toMatchObject([
      { ...bought, amount: '-5', note: 'hi', privateNote: 'ticket', actor: 'ann', key: 'k' },
      { ...bought, asset: 'phones', pool: 'chest', prize: 'phone' },
      { user: '', kind: 'grant', note: '', key: '' },
      { user: '', kind: 'erase', amount: '-1' },
    ]);
    const [line] = (await exported(daybit, { ...MARCH, format: 'jsonl' })).split('\n');
    expect(JSON.parse(line)).toEqual({ user: '=mei', program: 'p', bookedOn: '2027-03-01', ...entry });
    expect(parse(await exported(daybit, { to: '2027-02-28' }), { columns: true })).toMatchObject([{ amount: '9' }]);
    await rejectsWith(exported(daybit, { from: '2027-03-02', to: '2027-03-01' }), 'invalid_input', /is after to/);
    await rejectsWith(collect(daybit.transfer.export('days', MARCH)), 'invalid_input', /options.from is only for/);
  });

  test('many users who are not due are looked at once in a quarter of an hour', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    clock('2027-03-01');
    await Promise.all(crowd(501).map((user) => p.grant(user, { points: 1 }, { lastDay: '2027-03-01' })));
    expect(await reportOf(daybit)).toMatchObject([{ outstanding: 501 }]);
    // A read that looks at this user fails.
    await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'u0'");
    clock('2027-03-01T12:14:59Z');
    expect(await reportOf(daybit)).toMatchObject([{ outstanding: 501 }]);
    clock('2027-03-02T00:00:00Z');
    await rejectsWith(reportOf(daybit), 'damaged', /"u0"/);
    await daybit.verify({ repair: true });
    expect(await reportOf(daybit)).toMatchObject([{ expired: 501, outstanding: 0 }]);
  });

  test('an expiry that cannot be written fails the read', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    await p.grant('mei', { points: 1 }, { lastDay: '2027-03-05' });
    clock('2027-03-09');
    const refusal = "BEFORE INSERT ON daybit_ledger BEGIN SELECT RAISE(ABORT, 'no writes'); END";
    await query(options.database, `CREATE TRIGGER refuse ${refusal}`);
    await expect(reportOf(daybit)).rejects.toThrow(/no writes/);
    await expect(p.entriesPage(MARCH)).rejects.toThrow(/no writes/);
    expect((await p.entriesPage({ ...MARCH, to: '2027-03-05' })).entries).toEqual([]);
  });
});

onStorages(['postgres'], (storage) => {
  test('a locked user whose expiry is due fails the report until they are free', async () => {
    const { daybit, p, clock, options } = await stage(storage);
    for (const user of ['mei', 'kai']) await p.grant(user, { points: 1 }, { lastDay: '2027-03-05' });
    clock('2027-03-09');
    const client = await connectPostgres(options.database);
    await client.query("BEGIN; SELECT 1 FROM daybit_members WHERE user_id = 'mei' FOR UPDATE");
    await rejectsWith(reportOf(daybit), 'unavailable', /lock on user "mei"/);
    await client.query('ROLLBACK');
    expect(await reportOf(daybit)).toMatchObject([{ expired: 2 }]);
  });
});
