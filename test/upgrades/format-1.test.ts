// The SQLite file that the release of format 1 wrote. If this fails, mend the code and leave the file alone.
import Sqlite from 'better-sqlite3';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { rejectsWith } from '../support/scenario.js';
import { open } from '../support/storage.js';
import { until } from '../support/until.js';
import { copyOfSqlite, readStored } from './restore.js';
import { answersOf, CHANGED_SINCE_FORMAT_1, NOW, WEBHOOK_SECRET } from './story-1.js';

const { credentials, answers } = readStored(1, 'sqlite');
const openCopy = (now = () => NOW) => open({ database: copyOfSqlite(1), now });

test('the file has rows in every table, and every kind of bitmap and ledger entry', () => {
  const file = new Sqlite(copyOfSqlite(1));
  const column = (text) => file.prepare(text).pluck().all();
  const tables = column("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'daybit%'");
  const found = {
    formats: column('SELECT version FROM daybit_migrations'),
    empty: tables.filter((table) => column(`SELECT 1 FROM ${table}`).length === 0),
    bitmaps: column('SELECT DISTINCT kind FROM daybit_bitmaps ORDER BY 1'),
    entries: column('SELECT DISTINCT kind FROM daybit_ledger ORDER BY 1'),
  };
  file.close();
  expect(found).toEqual({
    formats: [1],
    empty: [],
    bitmaps: ['active', 'erased', 'first', 'tag'],
    entries: ['check_in', 'excuse', 'grant', 'import', 'make_up', 'revoke', 'spend', 'time_zone'],
  });
});

test('it gives the answers that it gave when it was written, and verifies', async () => {
  const daybit = await openCopy();
  // Later versions may add fields.
  expect(await answersOf(daybit, credentials)).toMatchObject({ ...answers, ...CHANGED_SINCE_FORMAT_1 });
  expect(await daybit.verify()).toMatchObject({ ok: true, problems: [] });
});

test('its marks, balances and boards are those that the rules give', async () => {
  const daybit = await openCopy();
  const club = daybit.program('签到');
  const { days } = await club.calendar('mei');
  expect(
    days
      .slice(0, 10)
      .map(({ mark }) => mark)
      .join(' '),
  ).toBe('checked checked made_up checked checked frozen checked excused checked checked');
  const { streak, totalDays, balances, makeUp } = await club.status('mei');
  expect({ streak, totalDays, balances, left: makeUp.left }).toEqual({
    streak: 8,
    totalDays: 14,
    balances: { points: 1036, 优惠券: 3, gems: 5, makeUpCards: 1, freezes: 1 },
    left: 1,
  });
  expect((await club.ledger('mei')).entries.at(-1)).toMatchObject({
    kind: 'carried_forward',
    changes: expect.arrayContaining([{ asset: 'points', amount: 1006 }]),
  });
  // The last of these days was only in the outbox.
  expect(await club.rank('streak', 'mei')).toEqual({ rank: 1, score: 8, total: 3, ahead: 2 });
  expect(await daybit.analytics.count({ active: '签到', on: '2027-01-10' })).toBe(1);
});

test('what only writes can show is there too', async () => {
  let now = NOW;
  const daybit = await openCopy(() => now);
  const [daily, club] = [daybit.program('daily'), daybit.program('签到')];

  for (const order of [1, 12]) {
    const again = await daily.grant('mei', { xp: order }, { idempotencyKey: `order-${order}` });
    expect(again).toMatchObject({ replayed: true, status: { balances: { xp: 70 } } });
  }
  expect(await club.checkIn('mei', { idempotencyKey: 'tap' })).toMatchObject({ outcome: 'recorded', replayed: true });
  await rejectsWith(daily.grant('mei', { xp: 2 }, { idempotencyKey: 'order-1' }), 'idempotency_conflict');
  expect((await club.openBalances('mei', { points: 1000 })).outcome).toBe('duplicate');
  expect((await club.setTimeZone('1234567890123456789', 'Pacific/Honolulu')).reason).toBe('too_often');
  // The first step's point was overpaid.
  expect(await club.checkIn('007')).toMatchObject({ outcome: 'recorded', rewards: [] });

  expect((await club.checkIn('newcomer')).status.totalDays).toBe(1);
  now = new Date('2027-02-01T12:00+08:00');
  await club.checkIn('mei');
  now = new Date('2027-02-02T12:00+08:00');
  // So was one coupon.
  expect((await club.checkIn('mei')).rewards).toEqual([{ rule: 'week', asset: 'points', amount: 2 }]);
  expect(await daybit.verify()).toMatchObject({ ok: true, problems: [] });
});

test('the event that was waiting is sent, signed with the stored secret', async () => {
  const [daybit, receiver] = await Promise.all([openCopy(), startReceiver()]);
  await daybit.webhooks.put('shop', { url: receiver.url });
  daybit.startWorker();
  const { body, headers } = await until(() => receiver.received[0]);
  expect(new Webhook(WEBHOOK_SECRET).verify(body, headers)).toMatchObject({
    type: 'check_in',
    data: { program: '签到', user: 'mei', streak: 8, entry: { day: '2027-01-10' } },
  });
});
