import { expect, test } from 'vitest';
import { User, userAfter } from './user.js';

const weekends = { rest: { weekdays: ['sat', 'sun'] } };

test.for([
  ['nobody starts with a streak', '.', {}, [0, 0, 0]],
  ['a run that reaches today', 'xxx', {}, [3, 3, 3]],
  ['a run that reaches yesterday', 'xxx.', {}, [3, 3, 3]],
  ['a whole missed day ends it', 'xxx..', {}, [0, 3, 3]],
  ['the next run starts at 1', 'xxx.x', {}, [1, 3, 4]],
  ['an excused day holds it and adds nothing', 'xxex', {}, [3, 3, 3]],
  ['excused days alone are no streak', 'ee', {}, [0, 0, 0]],
  ['it crosses the end of a month', `${'.'.repeat(29)}xxxx`, {}, [4, 4, 4]],
  ['rest days hold it and add nothing', '...xx.. x', weekends, [3, 3, 3]],
  ['a check-in on a rest day counts', '...xxx. x', weekends, [4, 4, 4]],
  ['a missed day before the rest days ends it', '..xx... x', weekends, [1, 2, 3]],
  ['a holiday holds it', 'x.x', { rest: { dates: ['2027-03-02'] } }, [2, 2, 2]],
  [
    'a weekend day that is worked does not',
    '...xx.. x',
    { rest: { ...weekends.rest, except: ['2027-03-06'] } },
    [1, 2, 3],
  ],
  ['after a campaign it stays as on the last day', 'xxx.....', { ends: '2027-03-03' }, [3, 3, 3]],
  ['days outside a campaign do not count', 'xxxxx', { starts: '2027-03-02', ends: '2027-03-04' }, [3, 3, 3]],
])('%s', ([, days, rules, [streak, longestStreak, totalDays]]) => {
  expect(userAfter(days, rules).status).toMatchObject({ streak, longestStreak, totalDays });
});

test.for([
  ['a week is met by its third day', 'x.x.x', { done: 3, streak: 1, longest: 1 }],
  ['a week that is not over ends nothing', 'xxx.... x......', { done: 1, streak: 1, longest: 1 }],
  ['met weeks in a row add up', 'xxx.... ....xxx', { done: 3, streak: 2, longest: 2 }],
  ['a week with too few days ends it once it is over', 'xxx.... xx..... .', { done: 0, streak: 0, longest: 1 }],
  ['excused days hold a week, which adds nothing', 'xxx.... xee.... xxx', { done: 3, streak: 2, longest: 2 }],
  ['rest days do not help a week', 'xxx.... xx..... xxx', { streak: 1 }, weekends],
  ['a Sunday ends the week', '....xxx', { done: 3, streak: 1 }],
  ['or it begins one', '....xxx', { done: 1, streak: 0 }, { weekStart: 'sunday' }],
])('weekly: %s', ([, days, week, rules]) => {
  expect(userAfter(days, { weekGoal: 3, ...rules }).status.week).toMatchObject({ goal: 3, ...week });
});

const HOUR_MS = 3_600_000;

test.for([
  ['48 hours ago', -48 * HOUR_MS, {}, 'x.?'],
  ['any older', -48 * HOUR_MS - 1, {}, 'too_late'],
  ['older than lateHours', -2 * HOUR_MS, { lateHours: 1 }, 'too_late'],
  ['5 minutes ahead', 300_000, {}, '..x'],
  ['any further ahead', 300_001, {}, 'in_future'],
  ['at 04:00, when the day starts then', -8 * HOUR_MS, { dayStart: '04:00' }, '..x'],
  ['just before that', -8 * HOUR_MS - 1, { dayStart: '04:00' }, '.x?'],
  ['before the campaign', -24 * HOUR_MS, { starts: '2027-03-03' }, 'not_running'],
])('a check-in that is dated %s', ([, offsetMs, rules, expected]) => {
  const user = new User(rules).on(3);
  expect(user.checkIn({ atMs: user.nowMs + offsetMs }).reason ?? user.marks).toBe(expected);
});

test('a second check-in on a day is a duplicate, and changes nothing', () => {
  expect(userAfter('x').checkIn()).toMatchObject({ outcome: 'duplicate', next: null, changes: [] });
});

test('a jump forward excuses the day that it skips, and a third jump is refused', () => {
  const user = userAfter('x.');
  const moveTo = (timeZone) => user.write({ kind: 'time_zone', timeZone });
  // At noon in UTC it is already the next day on Kiritimati.
  moveTo('Pacific/Kiritimati');
  expect(user.status).toMatchObject({ today: '2027-03-03', streak: 1 });
  expect(user.marks).toBe('xe');
  expect(moveTo('Europe/London').outcome).toBe('recorded');
  expect(moveTo('Pacific/Kiritimati').reason).toBe('too_often');
});
