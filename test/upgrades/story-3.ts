// What the stored databases of format 3 were filled with, and the questions that are put to them.
import { Readable } from 'node:stream';

export const TIME_ZONE = 'UTC';
export const START = new Date('2026-01-01T12:00Z');
export const NOW = new Date('2026-03-10T12:00Z');

const USERS = ['mei', 'guest', '小明', 'cheat'];
export const rules = {
  assets: { points: { expires: { days: 60 } } },
  makeUp: { windowDays: 7, perMonth: 2 },
  pools: { chest: { prizes: [{ id: 'phone', weight: 1, give: { phones: 1 }, stock: { total: 2 } }] } },
  rewards: [
    { id: 'daily', count: 'total', every: 1, give: { points: 10 } },
    { id: 'third', count: 'streak', milestones: { 3: { chest: 1, gems: 5, points: 30 } } },
  ],
};
export const invite = (p, number) => p.grant('mei', { xp: 1 }, { idempotencyKey: `invite-${number}` });

/** Leaves dropped, packed and fresh entries, a merge, debts, and keys both in a member's row and in their table. */
export async function fill(daybit, clock) {
  const at = (day) => {
    clock.now = new Date(`${day}T12:00Z`);
  };
  await daybit.programs.put('p', rules);
  await daybit.programs.put('lessons', { wallet: 'p', goal: { amount: 20 }, weekGoal: 1 });
  const [p, lessons] = [daybit.program('p'), daybit.program('lessons')];
  for (const day of ['2026-01-01', '2026-01-02', '2026-01-03', '2026-02-01', '2026-02-02']) {
    at(day);
    for (const user of USERS) await p.checkIn(user);
  }
  await daybit.users.merge('guest', 'mei', { balances: 'add' });
  await p.spend('小明', { gems: 5 });
  await p.revoke('小明', '2026-01-02');
  await daybit.users.block('cheat');
  await daybit.tags.add('vip', ['mei']);
  await daybit.track('login', 'mei');
  at('2026-03-08');
  await invite(p, 0);
  await daybit.archive({ ledgerDays: 45 });
  at('2026-03-10');
  await p.makeUp('mei', '2026-03-09', { note: '补签', actor: 'support' });
  await lessons.setGoal('mei', 30);
  await lessons.progress('mei', 12, { timeZone: 'Europe/Berlin' });
  await p.excuse('mei', { from: '2026-04-01', to: '2026-04-02' }, { idempotencyKey: 'holiday' });
  for (const number of [1, 2, 3, 4, 5]) await invite(p, number);
  await p.grant('invited', { xp: 1 }, { idempotencyKey: 'invite' });
  await p.checkIn('mei', { idempotencyKey: 'tap' });
  await daybit.webhooks.put('shop', { url: 'http://127.0.0.1:9/hook', types: ['spend'] });
  const { key } = await daybit.keys.create({ role: 'write', programs: ['p'] });
  const { token } = await daybit.tokens.issue({ user: 'mei', can: ['read'], programs: ['p'] });
  return { key, token };
}

export async function answersOf(daybit) {
  await daybit.flush();
  const range = { from: '2026-01-01', to: '2026-03-10' };
  const answers = {
    programs: await daybit.programs.list(),
    audit: await daybit.audit(),
    subscribers: await daybit.webhooks.list(),
  };
  for (const program of ['p', 'lessons']) {
    const one = daybit.program(program);
    answers[program] = {
      statuses: await one.statuses(USERS),
      ledgers: await Promise.all(USERS.map((user) => one.ledger(user))),
      histories: await Promise.all(USERS.map((user) => one.history(user))),
      entries: await Readable.from(one.entries(range)).toArray(),
      board: await one.leaderboard('total'),
      stock: await one.stock(),
      books: await daybit.analytics.rewards({ program, ...range, by: 'month' }),
    };
  }
  return { ...answers, seen: await daybit.analytics.count({ and: [{ tag: 'vip' }, { active: 'login', ...range }] }) };
}
