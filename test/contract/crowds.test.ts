// Large batches take other ways through SQL than a few calls do.
import { expect } from 'vitest';
import { crowd, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const rules = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };
const outcomesOf = async (program, users) =>
  (await Promise.all(users.map((user) => program.checkIn(user)))).map(({ outcome }) => outcome);

onStorages([...ONE_PER_ENGINE, 'postgres'], (storage) => {
  const scenario = scenariosOn(storage);

  scenario('ids and notes that SQL would take for its own come back as they were', rules, async ({ p }) => {
    const awkward = ['NULL', "it's", 'a\\', '\\x41', '"q"', '{a,b}', ' a ', "\\'", '$1', '$&', '签到😀'];
    const users = awkward.flatMap((text) => [text, `${text}${text}`, `${text},`]);
    await Promise.all(users.map((user, index) => p.checkIn(user, index % 3 === 2 ? {} : { note: user })));
    // The same note in every row of a batch.
    await Promise.all(users.map((user) => p.grant(user, { gems: 1 }, { note: awkward.join('') })));
    for (const [index, user] of users.entries()) {
      const { entries } = await p.ledger(user);
      expect(entries.map(({ note }) => note)).toEqual([awkward.join(''), index % 3 === 2 ? undefined : user]);
    }
  });

  scenario('each user is answered as what they are, whoever came just before', rules, async ({ daybit, p }) => {
    await daybit.programs.put('launch', rules);
    const launch = daybit.program('launch');
    const early = crowd(450, 'early');
    expect(new Set(await outcomesOf(p, early))).toEqual(new Set(['recorded']));
    await daybit.users.block(early[449]);

    const mixed = (index) => [early[0], early[300 + index], early[449], `late${index}`];
    const expected = ['duplicate', 'recorded', 'refused', 'recorded'];
    await launch.checkIn(early[0]);
    await outcomesOf(p, crowd(300, 'stranger'));
    expect(await outcomesOf(launch, mixed(0))).toEqual(expected);
    expect(new Set(await outcomesOf(launch, early.slice(1, 300)))).toEqual(new Set(['recorded']));
    expect(await outcomesOf(launch, mixed(1))).toEqual(expected);
  });
});
