// Rules go into the dashboard's form and come back, without a browser.
import { readdirSync, readFileSync } from 'node:fs';
import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseProgramRules, withDefaults } from '../../src/rules/program/written.js';
import { draftOf } from '../../web/dashboard/programs/draft.js';
import { merged } from '../../web/dashboard/programs/merge.js';
import { readChanges, readDraft } from '../../web/dashboard/programs/read-draft.js';
import { addDays } from './model/dates.js';
import { between, rulesWith, savable } from './random-rules.js';
import { seeded } from './seed.js';

const day = (min, max) => between(min, max).map((days) => addDays('2027-03-01', days));
const randomRules = fc
  .tuple(rulesWith(day), fc.constantFrom(undefined, undefined, 'daily'))
  .map(([drawn, wallet]) => savable(drawn, { wallet, tag: 'vip' }));

/** With the defaults spelt out, and the lists whose order means nothing sorted. */
function meaningOf(rules) {
  const sorted = (key, value) =>
    (key === 'rules' || key === 'assets') && Array.isArray(value) ? value.toSorted() : value;
  return JSON.parse(JSON.stringify(withDefaults(parseProgramRules(rules)), sorted));
}

function expectRoundTrip(rules) {
  expect(meaningOf(readDraft(draftOf(rules)).rules)).toEqual(meaningOf(rules));
  // A change to one field leaves all the rest exactly as it was written.
  expect(readChanges({ ...draftOf(rules), lateHours: '7' }, rules).rules).toEqual({ ...rules, lateHours: 7 });
}

const examples = new URL('../../examples/', import.meta.url);

test.each(readdirSync(examples).filter((name) => name.endsWith('.mjs')))(
  'the rules of %s come back the same',
  (name) => {
    const [, rules] = /programs\.put\('\w+', (\{.*?\})\);\n/s.exec(readFileSync(new URL(name, examples), 'utf8'));
    expectRoundTrip(runInThisContext(`(${rules})`));
  },
);

test('random rules come back the same', () => {
  fc.assert(fc.property(randomRules, expectRoundTrip), seeded('editor-form', 300));
});

test('other rules that are put in the form are saved as they are, whatever they replace', () => {
  const replace = (saved, loaded) => {
    expect(meaningOf(readChanges(draftOf(loaded), saved).rules)).toEqual(meaningOf(loaded));
  };
  fc.assert(fc.property(randomRules, randomRules, replace), seeded('editor-load', 300));
});

test('odd names and empty parts come back the same', () => {
  expectRoundTrip({});
  expectRoundTrip({
    lateHours: 0,
    goal: { amount: 1, unit: ' 分钟 ' },
    rewards: [
      { id: '签到', count: 'total', every: 1, give: {} },
      { id: 'none', count: 'total', milestones: {} },
      { id: '7', dates: { '2027-01-01': { 10: 10, 'a-1': 1, constructor: 2 } } },
    ],
    items: [{ id: 'free', cost: {}, stock: { total: 0 } }],
    levels: { asset: 'valueOf', at: { 2: 0, 1: 10 ** 15 } },
    pools: { constructor: { prizes: [{ id: 'blank', weight: 1, give: { '1-2': [3, 3] } }] } },
    assets: { toString: {}, points: { expires: { days: 0 } } },
  });
});

test('two edits of one version are joined, and where both changed one box, mine stands whole', () => {
  const item = (id, points, more) => ({ id, cost: { points }, ...more });
  const [base, mine, theirs] = [
    { items: ['both', 'mine', 'theirs', 'iRemove', 'theyRemove'].map((id) => item(id, 1)) },
    {
      ends: '2027-01-31',
      items: [item('both', 2), item('mine', 2), item('theirs', 1), item('theyRemove', 1), item('iAdd', 2)],
    },
    {
      starts: '2027-01-01',
      items: [
        item('both', 1, { to: '2027-01-02' }),
        item('mine', 1),
        item('theirs', 3),
        item('iRemove', 1),
        item('theyAdd', 3),
      ],
    },
  ].map(draftOf);
  expect(readDraft(merged(base, mine, theirs)).rules).toEqual({
    starts: '2027-01-01',
    ends: '2027-01-31',
    items: [item('both', 2), item('mine', 2), item('theirs', 3), item('iAdd', 2), item('theyAdd', 3)],
  });
});
