// Who did it, ending credentials, and deleting.
import { expect } from 'vitest';
import { rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';

const ten = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario('changes say who made them, and never name an erased user', {}, async ({ daybit, p }) => {
    const remarks = { actor: 'support', privateNote: 'ticket 7' };
    expect((await p.grant('u', { points: 1 }, remarks)).entry).toMatchObject(remarks);
    expect((await p.ledger('u')).entries).toMatchObject([remarks]);
    await daybit.programs.put('p', { maxFreezes: 3 }, { actor: 'growth' });
    expect(await daybit.programs.versions('p')).toMatchObject([
      { version: 2, actor: 'growth', rules: { maxFreezes: 3 } },
      { version: 1, actor: null },
    ]);
    expect(await daybit.programs.versions('p', { before: 2 })).toHaveLength(1);
    const { id } = await daybit.keys.create({ role: 'read', actor: 'ops' });
    await daybit.keys.revoke(id);
    for (let start = 0; start < 2; start++) await daybit.webhooks.handle('log', () => {});
    await daybit.users.hide('李雷', { actor: 'app: 李雷', reason: 'he works here' });
    await daybit.users.merge('u', '李雷', { balances: 'drop', reason: 'his old phone' });
    expect((await daybit.audit({ limit: 1 })).entries).toMatchObject([
      { action: 'user_merged', subject: 'u', into: '李雷' },
    ]);
    await daybit.users.erase('李雷', { actor: '李雷' });

    const first = await daybit.audit({ limit: 5 });
    const rest = await daybit.audit({ cursor: first.nextCursor });
    expect([...first.entries, ...rest.entries].map(({ at, ...entry }) => Object.values(entry))).toEqual([
      [null, 'user_erased', null],
      [null, 'user_erased', null],
      [null, 'user_merged', null, null],
      ['app', 'user_hidden', null],
      [null, 'subscriber_saved', 'log'],
      [null, 'key_revoked', id],
      ['ops', 'key_created', id],
      ['growth', 'program_saved', 'p'],
      [null, 'program_saved', 'p'],
    ]);
    expect(rest.nextCursor).toBeNull();
  });

  scenario('revoking and blocking end the tokens so far, in every process', {}, async ({ daybit, options }) => {
    const other = await open(options);
    const issue = async (user) => (await daybit.tokens.issue({ user, can: ['read'], programs: ['p'] })).token;
    const [mei, kai, bo] = await Promise.all(['mei', 'kai', 'bo'].map(issue));
    await daybit.tokens.revoke('mei');
    const fresh = await issue('mei');
    await daybit.users.block('kai');
    for (const token of [mei, kai]) {
      await rejectsWith(daybit.tokens.verify(token), 'unauthorized', /revoked/);
      await until(() =>
        other.tokens.verify(token).then(
          () => false,
          ({ code }) => code === 'unauthorized',
        ),
      );
    }
    expect((await Promise.all([fresh, bo].map(other.tokens.verify))).map(({ user }) => user)).toEqual(['mei', 'bo']);
  });

  scenario(
    'what is deleted leaves no row, and a wallet still adds up',
    { rewards: [ten] },
    async ({ daybit, p, options }) => {
      await daybit.programs.put('event', { wallet: 'p', rewards: [{ ...ten, give: { points: 5, freezes: 1 } }] });
      const users = Array.from({ length: 250 }, (_, index) => `u${index}`);
      await daybit.tags.add('vip', users);
      await Promise.all(
        users.flatMap((user) => [p.checkIn(user), daybit.program('event').checkIn(user), daybit.track('login', user)]),
      );
      await rejectsWith(daybit.programs.delete('p', { confirm: 'p' }), 'invalid_input', /event uses its wallet/);
      await rejectsWith(daybit.programs.delete('event', { confirm: 'Event' }), 'invalid_input', /Repeat its name/);
      await rejectsWith(daybit.deleteEvent('p', { confirm: 'p' }), 'not_found');

      const racing = users.map((user) => daybit.program('event').grant(user, { points: 1 }));
      const [, ...grants] = await Promise.allSettled([
        daybit.programs.delete('event', { confirm: 'event' }),
        ...racing,
      ]);
      expect(grants.filter(({ reason }) => reason && reason.code !== 'not_found')).toEqual([]);
      const granted = grants.filter(({ value }) => value).length;
      await daybit.deleteEvent('login', { confirm: 'login' });
      await daybit.tags.delete('vip', { confirm: 'vip' });
      await daybit.flush();
      expect([(await daybit.sources()).map(({ name }) => name), await daybit.tags.list()]).toEqual([
        ['daily', 'p'],
        [],
      ]);
      expect(await daybit.analytics.rewards({ program: 'p', from: '2026-01-01', to: '2026-01-01' })).toMatchObject([
        { asset: 'points', outstanding: 250 * 15 + granted },
      ]);
      expect((await p.ledger('u7')).entries.map(({ kind }) => kind)).toEqual(['check_in', 'carried_forward']);
      expect((await daybit.verify()).problems).toEqual([]);

      await daybit.programs.delete('p', { confirm: 'p' });
      await daybit.flush();
      for (const table of ['members', 'months', 'ledger', 'carried', 'tags', 'boards', 'books'])
        expect(await query(options.database, `SELECT * FROM daybit_${table}`), table).toEqual([]);
      expect(await query(options.database, "SELECT * FROM daybit_bitmaps WHERE kind <> 'erased'")).toEqual([]);
      await rejectsWith(p.status('u7'), 'not_found');
      await daybit.programs.put('p', { rewards: [ten] });
      expect((await p.checkIn('u7')).status).toMatchObject({ totalDays: 1, balances: { points: 10 } });
    },
  );

  scenario(
    'each streak that ends is announced once, to those who ask',
    { rest: { weekdays: ['sun'] } },
    async ({ daybit, p, clock, tap, options }) => {
      const [lost, all] = [[], []];
      await tap('early', '2027-03-01');
      await daybit.webhooks.handle('lost', (event) => lost.push(event), { types: ['streak_lost'] });
      await daybit.webhooks.handle('all', ({ type }) => all.push(type));
      await p.importDays([{ user: 'old', day: '2027-01-05' }]);
      await p.checkIn('west', { timeZone: 'America/Los_Angeles' });
      for (const user of ['back', 'frozen', 'loyal']) await p.checkIn(user);
      await p.grant('frozen', { freezes: 1 });
      await tap('loyal', '2027-03-02');
      // Before any worker has seen that their first streak has ended.
      await tap('back', '2027-03-03T00:10:00Z');
      // Putting off the end of the second must not put off the news of the first.
      await p.grant('back', { freezes: 1 });
      daybit.startWorker();
      (await open(options)).startWorker();
      const told = async (count) => {
        await until(() => lost.length >= count);
        return lost
          .splice(0)
          .map(({ data }) => Object.values(data).join(' '))
          .sort();
      };
      await until(() => lost.length >= 2);
      expect(lost[0]).toMatchObject({
        id: expect.any(String),
        type: 'streak_lost',
        timestamp: '2027-03-03T00:00:00.000Z',
      });
      expect(await told(2)).toEqual(['p back 1 2027-03-01', 'p early 1 2027-03-01']);
      clock('2027-03-04T00:30:00Z');
      expect(await told(3)).toEqual(['p frozen 1 2027-03-01', 'p loyal 2 2027-03-02', 'p west 1 2027-03-01']);
      clock('2027-03-09');
      expect(await told(1)).toEqual(['p back 1 2027-03-03']);
      expect(await query(options.database, 'SELECT * FROM daybit_streak_ends')).toEqual([]);
      expect(new Set(all)).toEqual(new Set(['check_in', 'grant']));
    },
  );
});
