import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';
import { between, maybe } from './random-rules.js';
import { seeded } from './seed.js';

const amount = between(1, 10);
const waitsDays = fc.constantFrom(0, 0, 1, 2, 4);
const nth = fc.nat(20);
const step = (name, fields = {}) =>
  fc.record({ name: fc.constant(name), program: between(0, 1), isGuest: fc.boolean(), waitsDays, ...fields });
const story = fc.record({
  expires: maybe(fc.record({ days: between(0, 5) })),
  steps: fc.array(
    fc.oneof(
      { weight: 4, arbitrary: step('grant', { amount, lastsDays: maybe(between(0, 5)) }) },
      { weight: 4, arbitrary: step('spend', { amount }) },
      { weight: 3, arbitrary: step('reverse', { nth, amount: maybe(amount) }) },
      step('merge'),
    ),
    { minLength: 2, maxLength: 14, size: 'max' },
  ),
  /** The order in which the rest is reversed, and how long each reversal waits. */
  unwinding: fc.array(fc.record({ nth, waitsDays }), { minLength: 14, maxLength: 14 }),
});

/** A user and their guest write in two programs of one wallet. */
async function unwind({ daybit, clock }, id, { expires, steps, unwinding }) {
  const programs = [id, `${id}-event`].map((name) => daybit.program(name));
  await daybit.programs.put(id, { assets: expires ? { points: { expires } } : {} });
  await daybit.programs.put(`${id}-event`, { wallet: id });
  const [account, guest] = [id, `${id}-guest`];
  const deeds = [];
  let today = '2027-03-01';
  const wait = (days) => {
    today = addDays(today, days);
    clock(today);
  };
  const checked = (result) => {
    const { balances, overpaid } = result.status;
    expect(balances.points > 0 && overpaid.length > 0, 'both a balance and a debt').toBe(false);
    return result;
  };
  const reverse = async ({ p, user, entry }, options) => checked(await p.reverse(user, { entry }, options));
  const merge = async () => {
    await daybit.users.merge(guest, account, { balances: 'add' });
    for (const deed of deeds) deed.user = account;
  };

  for (const { name, program, isGuest, waitsDays, amount, lastsDays, nth } of steps) {
    wait(waitsDays);
    const [p, user, amounts] = [programs[program], isGuest ? guest : account, amount && { points: amount }];
    if (name === 'merge') await merge();
    else if (name !== 'reverse') {
      const options = lastsDays === undefined ? {} : { lastDay: addDays(today, lastsDays) };
      const { entry } = checked(await p[name](user, amounts, options));
      if (entry) deeds.push({ p, user, entry: entry.id });
    } else if (deeds.length > 0) await reverse(deeds[nth % deeds.length], { amounts });
  }
  for (const { nth, waitsDays } of unwinding.slice(0, deeds.length)) {
    wait(waitsDays);
    const [deed] = deeds.splice(nth % deeds.length, 1);
    expect((await reverse(deed)).reason).toBeUndefined();
  }
  for (const { balances, overpaid } of await programs[0].statuses([account, guest]))
    expect({ balances, overpaid }).toEqual({ balances: {}, overpaid: [] });
}

onStorages(ONE_PER_ENGINE, (storage) => {
  test('reversing all grants and spends leaves neither a debt nor a balance, in any order and across expiries', async () => {
    const staged = await stage(storage);
    let stories = 0;
    const property = fc.asyncProperty(story, (drawn) => unwind(staged, `p${stories++}`, drawn));
    await fc.assert(property, seeded(storage.name, storage.name === 'sqlite' ? 120 : 5));
  });
});
