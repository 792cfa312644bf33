// The nights on which a zone's clocks are put back or forward.
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { formatDay } from '../../src/time/days.js';
import { dayAt, endOfDayMs, localDay } from '../../src/time/zones.js';
import { collect, scenariosOn } from '../support/scenario.js';
import { onStorages } from '../support/storage.js';

const QUARTER_MS = 900_000;

test.each([
  ['America/New_York', '2027-11-07T06:00Z'],
  ['America/New_York', '2027-03-14T07:00Z'],
  ['America/Havana', '2027-11-07T05:00Z'],
  ['America/Santiago', '2027-04-04T03:00Z'],
  ['America/Santiago', '2027-09-05T04:00Z'],
  ['Antarctica/Casey', '2010-03-04T15:00Z'],
  ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ['Antarctica/Troll', '2027-10-31T01:00Z'],
  ['Europe/Chisinau', '2019-10-27T00:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
])('in %s around %s, today is the latest day that the clocks have shown', (timeZone, shift) => {
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  const first = Math.floor(Date.parse(shift) / QUARTER_MS) - 4 * 30;
  const instants = Array.from({ length: 4 * 64 }, (_, n) => (first + n) * QUARTER_MS);
  const wallClocks = instants.map((ms) => Date.parse(`${format.format(ms).replace(' ', 'T')}Z`));
  for (const dayStartMs of [0, 2, 4, 6, 7, 8, 10, 12, 92, 94].map((quarters) => quarters * QUARTER_MS)) {
    const days = instants.map((_, n) => Math.floor((Math.max(...wallClocks.slice(0, n + 1)) - dayStartMs) / 864e5));
    expect(instants.map((ms) => formatDay(dayAt(ms, timeZone, dayStartMs)))).toEqual(days.map(formatDay));
    const ends = days.slice(0, 4 * 34).map((day) => instants[days.findIndex((other) => other > day)]);
    expect(ends.map((_, n) => localDay(instants[n], timeZone, dayStartMs).nextDayAtMs)).toEqual(ends);
    expect(ends.map((_, n) => endOfDayMs(days[n], timeZone, dayStartMs))).toEqual(ends);
  }
});

onStorages(['sqlite'], (storage) => {
  const scenario = scenariosOn(storage);
  const NIGHT = { timeZone: 'America/New_York', dayStart: '01:30' };
  const [FIRST_0145, SECOND_0115] = ['2027-11-07T05:45:00Z', '2027-11-07T06:15:00Z'];

  scenario('the hour that repeats brings no day back, for any read or write', NIGHT, async (staged) => {
    const { daybit, p, clock, tap } = staged;
    await tap('missed', '2027-11-05');
    await tap('kept', '2027-11-06');
    await tap('early', FIRST_0145);
    clock(SECOND_0115);
    expect(await p.status('missed')).toMatchObject({
      today: '2027-11-07',
      streak: 0,
      nextDayAt: '2027-11-08T06:30:00.000Z',
    });
    expect(await p.checkIn('early')).toMatchObject({ outcome: 'duplicate', day: '2027-11-07' });
    expect(await collect(p.atRisk({ withinHours: 24 }))).toEqual([]);
    expect(await collect(p.atRisk({ withinHours: 25 }))).toMatchObject([{ user: 'kept' }]);

    clock('2027-11-08');
    expect((await p.checkIn('late', { at: SECOND_0115 })).day).toBe('2027-11-07');
    await daybit.transfer.importFile(Readable.from([Buffer.from(`user,date\nfiled,${SECOND_0115}\n`)]), {
      program: 'p',
    });
    expect((await p.status('filed')).lastDay).toBe('2027-11-07');
  });

  scenario('progress in both halves of that hour is for one day', { ...NIGHT, goal: { amount: 2 } }, async (staged) => {
    staged.clock(FIRST_0145);
    await staged.p.progress('u', 1);
    staged.clock(SECOND_0115);
    expect(await staged.p.progress('u', 1)).toMatchObject({ day: '2027-11-07', status: { checkedInToday: true } });
  });
});
