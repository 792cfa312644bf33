// What the server tells staff, so that their pages need not work it out.
import { expect } from 'vitest';
import { rejectsWith, rowsFor, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages } from '../support/storage.js';

const shop = {
  tasks: [{ id: 'order', give: { points: 1 } }],
  items: [{ id: 'card', cost: { points: 50 }, give: { cards: 1 } }],
  pools: { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 2 } }] } },
};

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('remainders say what is left to reverse of each kind of entry', shop, async ({ daybit, p }) => {
    const ids = [
      await p.grant('guest', { points: 500, chest: 2 }),
      await p.completeTask('guest', 'order', { times: 129 }),
      await p.buy('guest', 'card'),
      await p.spend('guest', { points: 30 }),
      await p.checkIn('guest'),
    ].map(({ entry }) => entry.id);
    const [grant, task, purchase, spend] = ids;
    const left = async (user) =>
      (await p.remainders(user, [...ids, 'none'])).map(({ entry, ...rest }) => [
        ids.indexOf(entry),
        ...Object.values(rest),
      ]);
    expect(await left('guest')).toEqual([
      [0, 'none', { points: 500, gems: 4, chest: 2 }, null],
      [1, 'none', {}, 129],
      [2, 'none', { points: 50 }, null],
      [3, 'none', { points: 30 }, null],
    ]);
    await p.reverse('guest', { entry: grant }, { amounts: { points: 120, chest: 1 } });
    await p.reverse('guest', { entry: task }, { times: 29 });
    // The user keeps the card, so the purchase can still be returned.
    await p.reverse('guest', { entry: purchase }, { amounts: { points: 50 } });
    await p.reverse('guest', { entry: spend });
    const afterwards = [
      [0, 'part', { points: 380, gems: 2, chest: 1 }, null],
      [1, 'part', {}, 100],
      [2, 'part', {}, null],
      [3, 'whole', {}, null],
    ];
    expect([await left('guest'), await left('mei')]).toEqual([afterwards, []]);
    await daybit.users.merge('guest', 'mei', { balances: 'add' });
    expect([await left('guest'), await left('mei')]).toEqual([[], afterwards]);
    await rejectsWith(p.remainders('mei', Array(101).fill(grant)), 'invalid_input', /1 to 100/);
  });

  scenario(
    'the history has runs of weeks with what broke them, and a coming excuse',
    { weekGoal: 2 },
    async ({ daybit, p, clock }) => {
      clock('2026-02-04');
      await p.importDays(
        rowsFor({ mei: [5, 6, 12, 13, 19, 26, 27].map((day) => `2026-01-${String(day).padStart(2, '0')}`) }),
      );
      const runs = async (range) => (await p.history('mei', { of: 'week', ...range })).runs;
      const [first, second] = [
        {
          from: '2026-01-05',
          to: '2026-01-18',
          length: 2,
          brokenBy: { from: '2026-01-19', to: '2026-01-25', marked: 1, goal: 2 },
        },
        { from: '2026-01-26', to: '2026-02-01', length: 1 },
      ];
      expect([await runs(), await runs({ from: '2026-01-19' })]).toEqual([[first, second], [second]]);
      clock('2026-02-09');
      expect((await runs())[1].brokenBy).toEqual({ from: '2026-02-02', to: '2026-02-08', marked: 0, goal: 2 });
      await daybit.programs.put('p', { weekGoal: 2, ends: '2026-02-08' });
      expect([(await runs())[1], (await p.status('mei')).week.streak]).toEqual([second, 1]);

      await daybit.programs.put('p', { weekGoal: 2 });
      await p.excuse('mei', { from: '2026-02-08', to: '2026-06-30' });
      expect((await p.history('mei')).excusedThrough).toBe('2026-06-30');
      await p.endExcuse('mei');
      expect(await p.history('mei')).not.toHaveProperty('excusedThrough');
    },
  );

  scenario('the audit list has reasons, labels, and a block that a merge passes on', {}, async ({ daybit, p }) => {
    const { id } = await daybit.keys.create({ role: 'read', label: 'night shift' });
    await p.grant('guest', { points: 9 });
    const reason = '刷'.repeat(85);
    await daybit.users.block('guest', { reason });
    await rejectsWith(daybit.users.hide('guest', { reason: `${reason}刷` }), 'invalid_input', /256 bytes/);
    expect((await p.spend('guest', { points: 4 })).reason).toBe('blocked');
    expect((await p.spend('guest', { points: 4 }, { evenIfBlocked: true })).status.balances).toEqual({ points: 5 });
    await daybit.users.merge('guest', 'mei', { balances: 'add', actor: 'ana', reason: 'ticket 7' });
    expect((await daybit.audit({ limit: 4 })).entries.map(({ at, ...entry }) => entry)).toEqual([
      { actor: 'ana', action: 'user_blocked', subject: 'mei' },
      { actor: 'ana', action: 'user_merged', subject: 'guest', into: 'mei', reason: 'ticket 7' },
      { actor: null, action: 'user_blocked', subject: 'guest', reason },
      { actor: null, action: 'key_created', subject: id, label: 'night shift' },
    ]);
  });

  scenario("an erasure clears the reasons about its user, and nobody else's", {}, async ({ daybit, p }) => {
    const reasons = async () => (await daybit.audit()).entries.flatMap(({ reason }) => reason ?? []);
    for (const user of ['guest', 'mei', 'bot']) {
      await p.checkIn(user);
      await daybit.users.hide(user, { reason: `about ${user}` });
    }
    await daybit.users.merge('guest', 'mei', { balances: 'add', reason: 'about both' });
    await daybit.users.erase('guest');
    expect(await reasons()).toEqual(['about bot', 'about mei']);
  });

  scenario('a subscriber that must be new takes no name in use, and can be sent again', {}, async ({ daybit }) => {
    const [url, other] = ['http://127.0.0.1:1/first', 'http://127.0.0.1:1/second'];
    const racing = await Promise.allSettled([url, url].map((url) => daybit.webhooks.put('crm', { url, ifNew: true })));
    expect(racing.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await expect(daybit.webhooks.put('crm', { url: other, ifNew: true })).rejects.toMatchObject({
      code: 'version_conflict',
      issues: [{ code: 'name_taken', values: { name: 'crm' } }],
    });
    const { secret } = racing.find(({ value }) => value).value;
    for (const changed of [{ url: other }, { url, types: ['grant'] }])
      await rejectsWith(daybit.webhooks.put('crm', { ...changed, secret, ifNew: true }), 'version_conflict');
    expect(await daybit.webhooks.put('crm', { url, secret, ifNew: true })).toEqual({
      name: 'crm',
      url,
      types: null,
      secret,
    });
  });
});
