// Bad input is refused before any storage is asked, so one combination is enough.
import { describe, expect, test } from 'vitest';
import { openDaybit } from '../src/index.js';
import { collect, rejectsWith, stage } from './support/scenario.js';
import { freePort } from './support/servers.js';
import { storages } from './support/storage.js';

const [sqlite] = storages;
const rule = (more) => ({ rewards: [{ id: 'r', count: 'total', every: 1, give: { points: 1 }, ...more }] });
const stickers = (length) => ({
  rewards: [{ id: 'r', count: 'total', steps: Array.from({ length }, (_, n) => ({ [`sticker${n}`]: 1 })) }],
});
const nested = (depth) => (depth === 1 ? { online: 'hall' } : { not: nested(depth - 1) });
const funnel = { steps: ['p', 'daily'], from: '2026-01-01', to: '2026-01-01' };
const range = { source: 'p', from: '2025-12-01', to: '2026-01-01' };

const calls = [
  [({ p }) => p.checkIn(2 ** 53), /user .*Send the id as a string/],
  [({ p }) => p.checkIn(0.5), /user 0.5/],
  [({ p }) => p.checkIn(''), /user must be a user id/],
  [({ p }) => p.checkIn('汉'.repeat(43)), /longer than 128 bytes/],
  [({ p }) => p.checkIn('a\u0085b'), /control character/],
  [({ p }) => p.checkIn('\udc00'), /lone surrogate/],
  [({ p }) => p.checkIn('.'), /no URL can carry/],
  [({ p }) => p.checkIn('u', { at: '2026-01-01T10:00' }), /options\.at .*offset/],
  [({ p }) => p.checkIn('u', { at: '2026-02-30T10:00Z' }), /options\.at/],
  [({ p }) => p.checkIn('u', { at: new Date(Number.NaN) }), /options\.at/],
  [({ p }) => p.checkIn('u', { timezone: 'UTC' }), /no key "timezone".*timeZone/],
  [({ p }) => p.checkIn('u', { idempotencyKey: '' }), /options\.idempotencyKey/],
  [({ p }) => p.checkIn('u', { note: 'x'.repeat(1001) }), /options\.note .*1000/],
  ...['CST', '+08:00', 'Foo+05', 'Mars/Base'].map((zone) => [
    ({ p }) => p.setTimeZone('u', zone),
    /timeZone must be an IANA/,
  ]),
  [({ p }) => p.makeUp('u', '2025-02-29'), /day must be a real date/],
  [({ p }) => p.calendar('u', '2026-13'), /month must be/],
  [({ p }) => p.excuse('u', { from: '2026-01-02', to: '2026-01-01' }), /after to/],
  [({ p }) => p.excuse('u', { from: '2025-01-01', to: '2026-01-02' }), /more than 366 days/],
  [({ p }) => p.excuse('u', { from: '2027-01-01', to: '2027-01-03' }), /End by 2027-01-02/],
  ...[0, -1, 1.5, 1e9 + 1, '5'].map((points) => [
    ({ p }) => p.grant('u', { points }),
    /amounts\.points must be a whole number/,
  ]),
  [({ p }) => p.grant('u', {}), /amounts is empty/],
  [({ p }) => p.grant('u', JSON.parse('{"__proto__": 1}')), /__proto__/],
  [({ p }) => p.spend('u', { 'a b': 1 }), /cost\.a b is a key that must be a name/],
  [({ p }) => p.ledger('u', { cursor: 'x' }), /nextCursor/],
  [({ p }) => p.leaderboard('weekly'), /board must be one of month, streak, longest, total/],
  [({ p }) => p.leaderboard('total', { limit: 1001 }), /options\.limit/],
  [({ p }) => collect(p.atRisk({})), /options\.withinHours is missing/],
  [({ p }) => p.importDays('u,2026-01-01'), /rows must be a list/],
  [({ p }) => p.importDays([null]), /rows\[0\]\.user/],
  [({ p }) => p.importDays([{ user: 'u', day: '2026-01-01' }], { dryRun: true }), /options has no key "dryRun"/],
  [({ p }) => p.importDays([{ user: 'u', day: '2027-01-04', mark: 'excused' }]), /rows\[0\]\.day is 2027-01-04/],
  [({ p }) => p.grant('u', { '\x1b[2J\n\x9b': 1 }), /^amounts\.\\u001b[ -~]*$/],
  [({ daybit }) => daybit.programs.put('q', stickers(201)), /rules\.rewards pay more than 200 assets/],
  [({ daybit }) => daybit.program('no spaces').status('u'), /program must be a name/],
  [({ daybit }) => daybit.programs.put('q', { timezone: 'UTC' }), /rules has no key "timezone"/],
  [({ daybit }) => daybit.programs.put('q', { makeUp: { windowdays: 7 } }), /rules\.makeUp has no key "windowdays"/],
  [({ daybit }) => daybit.programs.put('q', { dayStart: '24:00' }), /rules\.dayStart/],
  [({ daybit }) => daybit.programs.put('q', { starts: '2026-02-02', ends: '2026-02-01' }), /rules\.ends is before/],
  [({ daybit }) => daybit.programs.put('q', rule({ steps: [{}] })), /rewards\[0\] must have exactly one/],
  [({ daybit }) => daybit.programs.put('q', rule({ count: undefined })), /rewards\[0\] needs count/],
  [({ daybit }) => daybit.programs.put('q', rule({ give: undefined })), /every and give together/],
  [
    ({ daybit }) => daybit.programs.put('q', { rewards: [...rule().rewards, ...rule().rewards] }),
    /rewards\[1\]\.id repeats/,
  ],
  [({ daybit }) => daybit.analytics.count(nested(17)), /more than 16 deep/],
  [({ daybit }) => daybit.analytics.count({ or: Array(1000).fill(nested(1)) }), /more than 1000 nodes/],
  [({ daybit }) => daybit.analytics.count({ and: [] }), /at least one/],
  [({ daybit }) => daybit.analytics.count({ and: Array(1000).fill(7) }), /more than 1000 nodes/],
  [
    ({ daybit }) => daybit.analytics.count({ not: { or: [nested(1), null] } }),
    /^segment\.not\.or\[1\] must be an object/,
  ],
  [({ daybit }) => daybit.analytics.count({ not: { tag: 'vip', on: '2026-01' } }), /^segment\.not has no key "on"/],
  [
    ({ daybit }) => daybit.analytics.count({ or: [{ active: 'p', from: '2026-01-01' }] }),
    /segment\.or\[0\] needs either/,
  ],
  [({ daybit }) => daybit.analytics.count({ online: 'hall', not: nested(1) }), /beside/],
  [({ daybit }) => daybit.analytics.active({ ...range, from: '2001-01-01' }), /more than 3700 days/],
  [({ daybit }) => daybit.analytics.active({ ...range, by: 'week', rolling: 7 }), /rolling/],
  [({ daybit }) => daybit.analytics.retention({ ...range, from: '2020-01-01', periods: 400 }), /Cohorts times periods/],
  [({ daybit }) => daybit.analytics.funnel({ ...funnel, steps: ['p'] }), /steps must be a list of 2 to 10/],
  [({ daybit }) => daybit.analytics.funnel({ ...funnel, steps: Array(11).fill('p') }), /steps must be a list/],
  [({ daybit }) => daybit.analytics.funnel({ ...funnel, withinDays: 91 }), /withinDays/],
  [({ daybit }) => daybit.analytics.funnel({ ...funnel, from: '2001-01-01' }), /more than 3700 days/],
  [({ daybit }) => daybit.analytics.funnel({ ...funnel, from: '2026-02-01' }), /is after to/],
  [({ daybit }) => daybit.analytics.dropOff({ ...range, length: 1 }), /length/],
  [({ daybit }) => daybit.analytics.dropOff({ ...range, length: 367 }), /length/],
  [({ daybit }) => daybit.analytics.dropOff({ ...range, from: '2001-01-01' }), /more than 3700 days/],
  [({ daybit }) => daybit.analytics.dropOff({ ...range, from: '2020-01-01', length: 366 }), /times length/],
  [({ daybit }) => daybit.analytics.count({ active: 'p', on: '2026-01', inARow: 367 }), /segment\.inARow/],
  [({ daybit }) => daybit.analytics.count({ active: 'p', on: '2026-01', inARow: 2, atLeast: 1 }), /both atLeast and/],
  [({ daybit }) => daybit.tags.add('vip', 'mei'), /users must be a list/],
  [({ daybit }) => daybit.tags.add('vip', ['mei', 1e21]), /users\[1\]/],
  [({ daybit }) => daybit.presence('a room').count(), /room must be a name/],
  [({ daybit }) => daybit.presence('hall', { timeoutSeconds: 0 }).heartbeat('u'), /timeoutSeconds/],
  [({ daybit }) => daybit.webhooks.put('w', { url: 'ftp://127.0.0.1' }), /options\.url must be an http/],
];

describe('bad input names its field and stores nothing', () => {
  for (const [index, [call, message]] of calls.entries()) {
    test(`${index}: ${message.source}`, async () => {
      const staged = await stage(sqlite, {}, { database: ':memory:' });
      await rejectsWith(call(staged), 'invalid_input', message);
      const { daybit } = staged;
      expect([(await daybit.health()).users, (await daybit.sources()).length, await daybit.tags.list()]).toEqual([
        0,
        2,
        [],
      ]);
    });
  }
});

test('what real dashboards ask is within the limits', async () => {
  const { analytics } = (await stage(sqlite)).daybit;
  expect(await analytics.active({ ...range, from: '2023-01-01' })).toHaveLength(1097);
  expect((await analytics.retention({ ...range, from: '2025-10-04', periods: 90 })).cohorts).toHaveLength(90);
  expect(await analytics.dropOff({ ...range, from: '2025-01-01', length: 366 })).toHaveLength(366);
  expect(await analytics.count({ or: [nested(15), ...Array(984).fill({ active: 'p', on: '2025-12' })] })).toBe(0);
});

test('more waiting calls than the limit are refused at once', async () => {
  const { p } = await stage(sqlite, {}, { database: ':memory:' });
  const results = await Promise.allSettled(Array.from({ length: 100_001 }, () => p.checkIn('u')));
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['overloaded']);
});

test.each([
  [{ database: 'mysq://root:hunter2@127.0.0.1/db' }, 'invalid_input'],
  [{ database: 'host=127.0.0.1 password=hunter2' }, 'invalid_input'],
  [{ database: 'mysql://root:hunter2/#@127.0.0.1/db' }, 'invalid_input'],
  [{ database: 'mysql://root:hunter2@127.0.0.1:CLOSED/db' }, 'unavailable'],
  [{ database: 'postgres://root:hunter2@127.0.0.1:CLOSED/db?password=hunter2' }, 'unavailable'],
  [{ database: ':memory:', redis: 'redis//:hunter2@127.0.0.1' }, 'invalid_input'],
  [{ database: '/no/such/folder/daybit.db' }, 'misconfigured'],
])('opening %j fails without showing the password', async (options, code) => {
  const database = options.database.replace('CLOSED', `${await freePort()}`);
  const error = await openDaybit({ ...options, database }).catch((failure) => failure);
  expect(error.code).toBe(code);
  expect(`${error.stack} ${error.cause}`).not.toContain('hunter2');
});

test('an address in the wrong place or form does not show its password', async () => {
  const { transfer } = (await stage(sqlite)).daybit;
  const from = 'host=127.0.0.1 password=hunter2';
  const hidden = /^(?!.*hunter2)/;
  await rejectsWith(openDaybit('mysql://root:hunter2@127.0.0.1/db'), 'invalid_input', hidden);
  await rejectsWith(
    transfer.importSql({ from, layout: 'check-in', table: 't', dateColumn: 'd' }),
    'invalid_input',
    hidden,
  );
});
