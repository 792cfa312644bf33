import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DateReader } from '../../src/transfer/date-reader.js';

import { compileKeyPattern } from '../../src/transfer/legacy/key-pattern.js';
import { datesAt } from '../../src/transfer/legacy/user-keys.js';

const seeded = { seed: 20_260_304, numRuns: 300 };
const instants = fc.integer({ min: 1_000_000_000, max: 3_000_000_000 }).map((seconds) => new Date(seconds * 1000));
const dayOf = (date) => Math.floor(date / 86_400_000);
const partsOf = (date) => date.toISOString().slice(0, 10).split('-');

test('every written form of a date gives that date', () => {
  const dates = new DateReader({ timeZone: 'America/New_York', dayStartMs: 0 }, {});
  const property = fc.property(instants, fc.constantFrom('', ' 0:00', ' 23:59:59.999', ' 12:30 AM'), (date, time) => {
    const [y, m, d] = partsOf(date);
    const name = date.toUTCString().slice(8, 11);
    for (const text of [`${y}-${m}-${d}`, `${y}/${+m}/${+d}`, y + m + d, `${y}年${+m}月${+d}日`, `${+d} ${name} ${y}`])
      expect(dates.read(text + time)).toBe(dayOf(date));
    expect(dates.read(`${+m}/${+d}/${y.slice(2)}${time}`).mdy).toBe(dayOf(date));
    expect(dates.read(`${d}.${m}.${y}${time}`).dmy).toBe(dayOf(date));
  });
  fc.assert(property, seeded);
});

test.each(['Asia/Kathmandu', 'America/Sao_Paulo', 'Pacific/Apia'])(
  'an instant has the day of Intl in %s',
  (timeZone) => {
    const dates = new DateReader({ timeZone, dayStartMs: 0 }, {});
    const format = new Intl.DateTimeFormat('sv', { timeZone });
    const property = fc.property(instants, (date) => {
      for (const text of [date.toISOString(), date.toUTCString(), `${+date}`, `${date / 1000}`])
        expect(dates.read(text)).toBe(dayOf(new Date(format.format(date))));
    });
    fc.assert(property, seeded);
  },
);

const inUtc = (text, options = {}) => new DateReader({ timeZone: 'UTC', dayStartMs: 0 }, options).read(text);

// Those with a zone are on another date where they were written.
test.each([
  'Tue Mar 03 22:00:00 EST 2026',
  'Thu Mar 05 07:00:00 GMT+08:00 2026',
  'Thu Mar 05 07:00:00 +0800 2026',
  'Thu Mar 5 07:00:00 2026 +0800',
  'Wed Mar  4 23:59:59 2026',
  'Thu 05 Mar 2026 08:00:00 AM JST',
  'Tue Mar 03 2026 20:00:00 GMT-0800 (Pacific Standard Time)',
  '2026-03-05T07:00+08:00[Asia/Shanghai]',
  '2026-03-05 07:00:00.123456789 +0800 CST m=+0.000123',
  '2026-03-05 07:00:00 +0800 +08',
  '2026-03-05 07:00:00+08',
  '04-MAR-26',
  '05-MAR-26 07.00.00.000000 AM ASIA/SHANGHAI',
  '03-3月 -26 11.00.00.000000 下午 -05:00',
  '05/Mar/2026:07:00:00 +0800',
  '[Wed Mar 04 20:00:00.123456 2026]',
  'Wednesday, 04-Mar-26 12:00:00 GMT',
  'Mar  4 2026  8:00PM',
  '2026年3月4日 星期三 下午3:05',
  '2026-03-04（周三）',
  '星期三, 2026-03-04',
  '2026-03-04 Wed',
  'Wed 3/4/26',
  '46085',
  '46085.9999',
  '1772582400000000',
  '1772668799000000000',
  '1.7725824000000000e+18',
  '/Date(1772582400000)/',
])('%s is 4 March in UTC', (text) => {
  expect(inUtc(text)).toBe(dayOf(new Date('2026-03-04')));
});

test('Unix times of every unit are read from 9 digits on, and other long numbers are no dates', () => {
  for (const zeros of ['', '000', '000000', '000000000'])
    expect(inUtc(`946684800${zeros}`)).toBe(dayOf(new Date('2000-01-01')));
  for (const text of ['13800138000', '639081792000000000', '134170560000000000', '1.77258E+12', '12345', '2026'])
    expect(inUtc(text), text).toBeNull();
});

test.each([
  ['CST', 'Asia/Shanghai', '2026-03-03'],
  ['CST', 'America/Chicago', '2026-03-04'],
  ['IST', 'Asia/Kolkata', '2026-03-03'],
  ['PST', 'Asia/Manila', '2026-03-03'],
])('%s needs a zone such as %s that uses it', (abbreviation, fromZone, day) => {
  const text = `Wed Mar 04 03:00:00 ${abbreviation} 2026`;
  const dates = new DateReader({ timeZone: 'UTC', dayStartMs: 0 }, {});
  dates.read(text);
  expect(dates.questions).toMatchObject([{ option: 'fromZone' }]);
  expect(inUtc(text, { fromZone })).toBe(dayOf(new Date(day)));
  expect(inUtc(text, { fromZone: 'Asia/Tokyo' })).toBeNull();
});

test('a date is read only if the calendar has it', () => {
  const dates = new DateReader({ timeZone: 'UTC', dayStartMs: 0 }, {});
  const property = fc.property(fc.integer({ min: 1970, max: 2199 }), fc.nat(14), fc.nat(33), (y, m, d) => {
    const date = new Date(Date.UTC(y, m - 1, d));
    const isReal = date.getUTCMonth() === m - 1 && date.getUTCDate() === d;
    expect(dates.read(`${y}-${m}-${d}`)).toBe(isReal ? dayOf(date) : null);
  });
  fc.assert(property, seeded);
});

test('a key gives back the parts that it was made of', () => {
  const literal = fc.string({ unit: fc.constantFrom(...'s:_*?[]\\.(){}$+'), minLength: 1, maxLength: 4 });
  const order = fc.shuffledSubarray(['{user}', '{yyyy}', '{mm}', '{d}'], { minLength: 4 });
  const user = fc.stringMatching(/^[a-z0-9梅]{1,9}$/);
  const property = fc.property(order, literal, user, instants, (parts, between, user, date) => {
    const [y, m, d] = partsOf(date);
    const values = { '{user}': user, '{yyyy}': y, '{mm}': m, '{d}': +d };
    const key = parts.map((part) => values[part]).join(between);
    expect(compileKeyPattern(parts.join(between)).read(key)).toEqual({ user, year: +y, month: +m, day: +d });
  });
  fc.assert(property, seeded);
  expect(() => compileKeyPattern('dau:{yyyy}{m}{d}')).toThrow(/where one part ends/);
});

test('an offset since 2020 gives exactly the dates that have it', () => {
  const dates = Array.from({ length: 365 * 9 }, () => []);
  for (let date = new Date('2020-01-01'); date < new Date('2029-01-01'); date = new Date(+date + 86_400_000)) {
    const [y, m, d] = partsOf(date);
    dates[(y - 2020) * 365 + (m - 1) * 30 + (d - 1)].push(dayOf(date));
  }
  expect(dates.map((_, offset) => datesAt(offset))).toEqual(dates);
});
