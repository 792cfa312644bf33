// The examples import the built package by its name. `npm run build` comes first.
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const folder = fileURLToPath(new URL('../../examples', import.meta.url));

const outputs = {
  'reward-cycle.mjs': [
    '2027-03-01 ■□□□□□□ +1 points',
    '2027-03-02 ■■□□□□□ +2 points',
    '2027-03-03 ■■■□□□□ +3 points',
    '2027-03-05 ■□□□□□□ +1 points',
    '2027-03-06 ■■□□□□□ +2 points',
    '2027-03-07 ■■■□□□□ +3 points',
    'Mei makes up the 4th, without a card and then with one:',
    '2027-03-04 ■■■□□□□ insufficient_balance',
    '2027-03-04 ■■■■■■■ +29 points',
    '{ points: 31 }',
  ],
  'language-streak.mjs': [
    '2027-03-01: streak 1 { gems: 10 }',
    '2027-03-02: streak 2 { gems: 20 }',
    '2027-03-03: streak 3 { gems: 30 }',
    'Remind ana: day 4 is open until 2027-03-05T03:00:00.000Z',
    '2027-03-05: streak 4 { gems: 15 }',
    '2027-03-06: streak 5 { gems: 25, bronzeBadge: 1 }',
    'checked checked checked frozen checked checked future',
  ],
  'campaign.mjs': [
    '2027-02-03: mei is refused (not_running)',
    '2027-02-09: li is refused (not_running)',
    '1. mei, 5 days { coins: 138, coupons: 1 }',
    '2. li, 2 days { coins: 20 }',
    '2. omar, 2 days { coins: 108 }',
    'In the prize draw: mei',
  ],
  'member-tier.mjs': [
    'Friday, mei: daily +10',
    'Friday, li: daily +10, gold +5',
    'Saturday, mei: daily +10, weekend +10',
    'Saturday, li: daily +10, weekend +10, gold +5',
    'Li has 40 points to use by 2028-12-31',
    '2027-03: 70 points issued { daily: 40, gold: 10, weekend: 20 }',
  ],
  'shop.mjs': [
    '2027-01-20 Li checks in: 10 points, level none',
    '2027-02-28 Mei checks in: 10 points, level none',
    '2027-03-02 Mei orders for ¥620: 630 points, level silver',
    '2027-03-03 Mei checks in, for double points: 650 points, level silver',
    '2027-03-04 Mei buys a mug: 350 points, level silver',
    '2027-03-04 Mei wants another: limit_reached',
    '2027-03-09 Mei sends back ¥200 of her order: 150 points, level none',
    '2027-03-15 Kai orders for ¥350: 350 points, level none',
    '2027-03-16 Kai buys a mug: 50 points, level none',
    '2027-03-17 Kai cancels the mug: 350 points, level none',
    '',
    'Points in 2027-03',
    'opening        20',
    'issued        990',
    'refunded      300',
    'spent         600',
    'expired        10',
    'takenBack     200',
    'erased          0',
    'outstanding   500',
    '',
    'The entries behind it',
    '2027-03-01 li  expire     -10',
    '2027-03-02 mei task       620',
    '2027-03-03 mei check_in    20',
    '2027-03-04 mei buy       -300',
    '2027-03-09 mei reversal  -200',
    '2027-03-15 kai task       350',
    '2027-03-16 kai buy       -300',
    '2027-03-17 kai reversal   300',
    'They lead from 20 to 500, and the report has 500.',
  ],
  'lottery.mjs': ['phone: 2 won, 0 left', 'voucher: 20 won, 0 left', 'Phones held: 2'],
  'festival.mjs': [
    '2027-02-05: 18 points',
    '2027-02-06: 36 points',
    '2027-02-07: 142 points',
    'After spending 100 in the main program: { points: 42 }',
    '{ issued: 142, spent: 100, outstanding: 42 }',
  ],
  'xp-goal.mjs': [
    '2027-03-01, guest-81: 15 of 20 XP, streak 0',
    '2027-03-01, guest-81: 25 of 20 XP, streak 1',
    '2027-03-02, ana: 10 of 10 XP, streak 2',
    '{ gems: 10 }',
  ],
  'gym.mjs': [
    'omar: 3 of 3 this week, weekly streak 1 {}',
    'omar: 3 of 3 this week, weekly streak 2 { shakes: 1 }',
    'li: 3 of 3 this week, weekly streak 1 {}',
    '1. omar: 2',
    '2. li: 1',
  ],
  'workplace.mjs': [
    'mei: streak 8, longest 8; 8 to 13 October: rest checked checked checked rest checked',
    'kai: streak 1, longest 6; 8 to 13 October: rest checked checked missed rest checked',
  ],
  'newcomer-week.mjs': [
    '2027-03-01: +15 points, welcome 1 of 3 until 2027-03-07',
    '2027-03-04: +20 points, welcome 2 of 3 until 2027-03-07',
    '2027-03-08: +10 points, the welcome is over',
    'Making up the 6th pays { welcome: 50, daily: 10 }',
  ],
};

test.each(readdirSync(folder).filter((name) => name.endsWith('.mjs')))('%s prints its story', async (name) => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [name], { cwd: folder, env: {} });
  expect({ lines: stdout.trimEnd().split('\n'), stderr }).toEqual({ lines: outputs[name], stderr: '' });
});
