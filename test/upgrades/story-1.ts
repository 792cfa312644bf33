// What the stored databases of formats 1 and 2 were filled with, and the questions that are put to them.
import { setTimeout as sleep } from 'node:timers/promises';

export const TIME_ZONE = 'Asia/Shanghai';
export const START = new Date('2026-11-28T12:00+08:00');
export const NOW = new Date('2027-01-10T12:00+08:00');
export const WEBHOOK_SECRET = `whsec_${Buffer.from('this secret signs test events only').toString('base64')}`;

const USERS = ['mei', '007', '小明', '1234567890123456789', 'erased'];
const ALWAYS = { from: '2025-01-01', to: '2027-01-10' };

const rules = {
  dayStart: '04:00',
  lateHours: 24,
  maxFreezes: 3,
  makeUp: { windowDays: 7, perMonth: 2, cost: { makeUpCards: 1 } },
  rewards: [
    { id: 'week', count: 'streak', steps: [1, 2, 3, 4, 5, 6, 20].map((points) => ({ points })) },
    { id: 'coupon', count: 'streak', milestones: { 2: { 优惠券: 1 } } },
    { id: 'tenth', count: 'total', every: 10, give: { gems: 5 } },
    { id: 'newYear', dates: { '2027-01-01': { points: 88 } } },
  ],
};

/** Leaves every kind of value that format 1 stores. It gives the credentials that it made. */
export async function fill(daybit, clock) {
  const at = (time) => {
    clock.now = new Date(`${time.length === 10 ? `${time}T12:00` : time}+08:00`);
  };
  const [daily, club] = [daybit.program('daily'), daybit.program('签到')];
  async function checkIn(user, month, days) {
    for (const day of days) {
      at(`${month}-${String(day).padStart(2, '0')}`);
      await club.checkIn(user);
    }
  }

  await daybit.programs.put('签到', { ...rules, maxFreezes: 1 });
  await daybit.programs.put('签到', rules);
  await daybit.programs.put('campaign', { timeZone: 'America/New_York', starts: '2026-11-28', ends: '2026-11-29' });

  // Closed months, a ledger that is carried forward, a finished campaign, and a user who is erased.
  await club.importDays(['2025-03-30', '2025-03-31', '2025-04-01'].map((day) => ({ user: 'mei', day })));
  await club.openBalances('mei', { points: 1000 });
  await checkIn('mei', '2026-11', [28, 29, 30]);
  await daybit.program('campaign').checkIn('mei');
  await daily.checkIn('erased');
  await daybit.users.erase('erased');

  // All four marks. The make-up joins two runs that had each won the coupon, so one is overpaid.
  await checkIn('mei', '2027-01', [1, 2, 4, 5]);
  await club.grant('mei', { makeUpCards: 2 }, { note: 'A gift, 礼物' });
  await club.makeUp('mei', '2027-01-03');
  await club.spend('mei', { points: 100 }, { give: { freezes: 2 } });
  await checkIn('mei', '2027-01', [7]);
  await club.excuse('mei', { from: '2027-01-08', to: '2027-01-08' });
  await checkIn('mei', '2027-01', [9]);

  // A revoke whose reward was spent, and an import that gives a freeze back.
  await checkIn('007', '2027-01', [8]);
  await club.spend('007', { points: 1 });
  await club.revoke('007', '2027-01-08');
  await checkIn('小明', '2027-01', [7]);
  await club.grant('小明', { freezes: 1 });
  await checkIn('小明', '2027-01', [9]);
  await club.importDays([{ user: '小明', day: '2027-01-08' }]);

  // A zone of the user's own, reached by both of the jumps that a month allows.
  await club.checkIn('1234567890123456789');
  for (const zone of ['Pacific/Honolulu', 'Asia/Tokyo']) await club.setTimeZone('1234567890123456789', zone);

  await daybit.importEvents('login', [{ user: 'mei', day: '2026-12-31' }]);
  for (const user of ['mei', '007']) await daybit.track('login', user);
  await daybit.tags.add('vip', ['mei', '007', '小明']);
  await daybit.tags.remove('vip', ['007']);
  await daybit.archive({ ledgerDays: 30 });

  const lobby = daybit.presence('lobby');
  for (const user of ['mei', '007']) await lobby.heartbeat(user);
  at('2027-01-09T12:10');
  await lobby.history({ from: '2027-01-09', to: '2027-01-09' });

  // More idempotency keys than fit in the member's own row.
  at('2027-01-10T09:00');
  for (let order = 1; order <= 12; order++)
    await daily.grant('mei', { xp: order }, { idempotencyKey: `order-${order}` });

  // One delivery that was given up, and one that waits.
  await daybit.webhooks.handle('points', () => Promise.reject(new Error('Out of order.')), { types: ['spend'] });
  await daily.spend('mei', { xp: 8 });
  const worker = daybit.startWorker({ webhookRetryDelaysMs: [] });
  while ((await daybit.webhooks.failed()).length === 0) await sleep(25);
  await worker.stop();
  await daybit.webhooks.put('shop', { url: 'https://shop.example/hook', secret: WEBHOOK_SECRET });

  clock.now = NOW;
  const { key } = await daybit.keys.create({ role: 'write', label: 'shop' });
  const revoked = await daybit.keys.create({ role: 'admin' });
  await daybit.keys.revoke(revoked.id);
  const { token } = await daybit.tokens.issue({ user: 'mei', can: ['read'], programs: ['daily'] });

  // The database is stored before anything can fold this check-in, so its row is still in the outbox.
  await daybit.flush();
  await club.checkIn('mei', { idempotencyKey: 'tap' });
  return { key, revokedKey: revoked.key, token };
}

async function each(names, ask) {
  const answers = {};
  for (const name of names) answers[name] = await ask(name);
  return answers;
}

/** It changes nothing that is stored. */
export async function answersOf(daybit, { key, revokedKey, token }) {
  await daybit.flush();
  const club = daybit.program('签到');
  const usersOf = async (segment) => (await daybit.analytics.usersPage(segment)).users;
  return {
    programs: await daybit.programs.list(),
    sources: await daybit.sources(),
    users: await each(USERS, (user) => daybit.users.export(user)),
    history: await club.history('mei'),
    boards: await each(['month', 'streak', 'longest', 'total'], (board) => club.leaderboard(board)),
    pastBoards: await each(['2025-03', '2026-11'], (month) => club.leaderboard('month', { month })),
    active: await each(['签到', 'login', 'daily', 'campaign'], (source) => usersOf({ active: source, ...ALWAYS })),
    activeByDay: await daybit.analytics.active({ source: '签到', from: '2027-01-06', to: '2027-01-10' }),
    firstSeen: await each(['2025-03', '2027-01'], (on) => usersOf({ firstSeen: '签到', on })),
    tagged: await usersOf({ tag: 'vip' }),
    untagged: await usersOf({ not: { tag: 'vip' } }),
    presence: await daybit.presence('lobby').history({ from: '2027-01-09', to: '2027-01-09' }),
    subscribers: await daybit.webhooks.list(),
    failedDeliveries: await daybit.webhooks.failed(),
    keys: await daybit.keys.list(),
    key: await daybit.keys.verify(key),
    revokedKey: await daybit.keys.verify(revokedKey),
    token: await daybit.tokens.verify(token).catch((error) => error.code),
  };
}

/** The one answer of format 1 that has changed since: its tokens have no time of issue, so they are refused. */
export const CHANGED_SINCE_FORMAT_1 = { token: 'unauthorized' };
