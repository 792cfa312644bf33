// What lowers the scores on boards of amounts, and what merges and repairs do with them. March 2027 begins on a Monday.
import { expect, test } from 'vitest';
import { addDays, scenariosOn, stage } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

const march = (n) => addDays('2027-02-28', n);
const boardsOf = (ranked) => [
  { id: 'weekly', per: 'week', ...ranked },
  { id: 'ever', per: 'total', ...ranked },
];
const boards = boardsOf({ asset: 'points' });
const daily = { id: 'daily', count: 'total', every: 1, give: { points: 10 } };
const third = { id: 'third', count: 'streak', milestones: { 3: { points: 100 } } };
const pools = { chest: { prizes: [{ id: 'coins', weight: 1, give: { points: 7 } }] } };
const lessons = { id: 'lesson', every: 2, give: { points: 50 } };
const DAYS = { rewards: [daily, third], makeUp: { windowDays: 30 }, boards };
const TASKS = { tasks: [lessons], boards };
const PROGRESS = { goal: { amount: 5 }, boards: boardsOf({ progress: true }) };

/** Short ways to write for the user `u`, on days of March. */
function actionsOn({ daybit, p, clock, tap }, rules) {
  let today = 1;
  const on = (n) => {
    today = n;
    clock(march(n));
    return p;
  };
  return {
    daybit,
    on,
    checkIns: async (days, user = 'u') => {
      await tap(user, days.map(march));
      today = days.at(-1);
    },
    lesson: (n, key, user = 'u') => on(n).completeTask(user, 'lesson', { idempotencyKey: key }),
    revoke: (n, revoked) => on(n).revoke('u', march(revoked)),
    reverse: (n, key, part) => on(n).reverse('u', { key }, part),
    merge: (n, balances = 'add') => on(n) && daybit.users.merge('guest', 'u', { balances }),
    put: (changed) => daybit.programs.put('p', { ...rules, ...changed }),
    async dropEntries(n) {
      on(n);
      expect((await daybit.archive({ ledgerDays: 3 })).droppedEntries).toBeGreaterThan(0);
    },
    /** Last week's, this week's and the total. */
    async scores(user = 'u') {
      await daybit.flush();
      const asked = [['weekly', { week: march(today - 7) }], ['weekly'], ['ever']];
      return Promise.all(asked.map(async ([board, when]) => (await p.rank(board, user, when))?.score ?? 0));
    },
  };
}

const grant = (act, n, amounts, more) => act.on(n).grant('u', amounts, { idempotencyKey: 'gift', ...more });

const ON_EVERY_ENGINE = [
  [
    'a revoke lowers the week of each payment that it undoes',
    DAYS,
    [10, 10, 20],
    async (act) => {
      await act.checkIns([6, 7, 8]);
      await act.revoke(9, 7);
    },
  ],
  [
    'a reversal lowers the week of the grant, by the part that it undoes',
    { pools, boards },
    [22, 0, 22],
    async (act) => {
      await grant(act, 7, { points: 20, chest: 2 });
      await act.reverse(8, 'gift', { amounts: { points: 5, chest: 1 } });
    },
  ],
  [
    'a merge adds what the account keeps, and what it pays counts today',
    DAYS,
    [20, 110, 130],
    async (act) => {
      await act.checkIns([6, 7]);
      await act.checkIns([7, 8], 'guest');
      await act.merge(9);
      expect(await act.scores('guest')).toEqual([0, 0, 0]);
    },
  ],
  [
    "a revoke takes back the day's progress from each week in which it was sent",
    PROGRESS,
    [1, 8, 9],
    async (act) => {
      await act.on(1).progress('u', 1);
      await act.on(7).progress('u', 2);
      await act.on(8).progress('u', 4, { at: `${march(7)}T12:00:00Z` });
      for (const _ of 'twice') await act.on(8).progress('u', 8, { idempotencyKey: 'once' });
      expect(await act.scores()).toEqual([3, 12, 15]);
      await act.revoke(14, 7);
    },
  ],
];

const ON_SQLITE = [
  [
    'a revoke lowers the week in which a make-up was paid',
    { ...DAYS, rewards: [daily] },
    [30, 0, 30],
    async (act) => {
      await act.checkIns([5, 7]);
      await act.on(7).grant('u', { points: 10 });
      await act.on(8).makeUp('u', march(6));
      await act.revoke(9, 6);
    },
  ],
  [
    'a revoke lowers the week in which an excuse paid',
    DAYS,
    [30, 0, 30],
    async (act) => {
      await act.checkIns([4, 5, 7]);
      await act.on(8).excuse('u', { from: march(6), to: march(6) });
      await act.revoke(9, 6);
    },
  ],
  [
    'a revoke lowers by boosts and prizes',
    { pools, boards, rewards: [{ ...daily, give: { points: 10, chest: 1 } }], boosts: [{ id: 'b', times: 2 }] },
    [0, 27, 27],
    async (act) => {
      await act.checkIns([7, 8]);
      await act.revoke(9, 7);
    },
  ],
  [
    'a revoke lowers by what has expired or been spent',
    { ...DAYS, assets: { points: { expires: { days: 2 } } } },
    [0, 0, 0],
    async (act) => {
      await act.checkIns([2, 7]);
      await act.on(7).spend('u', { points: 10 });
      for (const n of [2, 7]) await act.revoke(8, n);
    },
  ],
  [
    'revokes one after another lower each payment once',
    { boards, rewards: [{ id: 'steps', count: 'streak', steps: [{ points: 1 }, { points: 2 }, { points: 4 }] }] },
    [1, 0, 1],
    async (act) => {
      await act.checkIns([6, 7, 8]);
      await act.revoke(9, 7);
      expect(await act.scores()).toEqual([1, 1, 2]);
      await act.revoke(9, 8);
    },
  ],
  [
    'a revoke leaves later weeks alone when its own is past',
    DAYS,
    [10, 10, 20],
    async (act) => {
      await act.checkIns([1, 8, 15]);
      await act.revoke(15, 1);
    },
  ],
  [
    'a revoke lowers only by what the board counted',
    { ...DAYS, boards: [] },
    [0, 10, 10],
    async (act) => {
      await act.checkIns([1, 2]);
      await act.put({ boards });
      await act.checkIns([3]);
      await act.revoke(4, 2);
    },
  ],
  [
    'a revoke knows when dropped entries were booked',
    DAYS,
    [10, 10, 20],
    async (act) => {
      await act.checkIns([6, 7, 8]);
      await act.dropEntries(14);
      await act.revoke(14, 7);
    },
  ],
  [
    'a revoke knows that no board counted a dropped entry',
    { ...DAYS, boards: [] },
    [0, 10, 10],
    async (act) => {
      await act.checkIns([1, 3]);
      await act.dropEntries(8);
      await act.put({ boards });
      await act.checkIns([8]);
      await act.revoke(8, 3);
    },
  ],
  [
    'a revoke knows which of the entries that were dropped long ago a board counted',
    { ...DAYS, boards: [] },
    [0, 0, 20],
    async (act) => {
      await act.checkIns([1, 3]);
      await act.put({ boards });
      await act.checkIns([5, 7, 9]);
      await act.dropEntries(100);
      for (const n of [1, 5]) await act.revoke(100, n);
    },
  ],
  [
    'a whole reversal lowers by what became a debt or has expired',
    { boards },
    [0, 3, 3],
    async (act) => {
      await grant(act, 6, { points: 20 }, { lastDay: march(6) });
      await act.on(6).spend('u', { points: 5 });
      await act.reverse(8, 'gift');
      await act.on(8).grant('u', { points: 3 });
    },
  ],
  [
    'a reversal lowers no board that has started again since',
    { boards },
    [0, 3, 3],
    async (act) => {
      await grant(act, 1, { points: 20 });
      await act.put({ boards: [] });
      await act.put({ boards });
      await act.on(2).grant('u', { points: 3 });
      await act.reverse(2, 'gift');
    },
  ],
  [
    'a refund changes nothing',
    { boards },
    [0, 20, 20],
    async (act) => {
      await grant(act, 1, { points: 20, gems: 1 });
      await act.on(1).spend('u', { gems: 1 }, { give: { points: 4 }, idempotencyKey: 'swap' });
      await act.on(1).spend('u', { points: 5 }, { idempotencyKey: 'order' });
      for (const key of ['swap', 'order']) await act.reverse(2, key);
    },
  ],
  [
    'the reversal of a task lowers the week of the entry that paid',
    TASKS,
    [50, 0, 50],
    async (act) => {
      for (const n of [5, 6, 7, 8]) await act.lesson(n, `day ${n}`);
      await act.reverse(9, 'day 5');
    },
  ],
  [
    'the reversal of a task lowers by its boosts and prizes',
    {
      pools,
      boards,
      tasks: [{ id: 'lesson', give: { points: 5, chest: 1 } }],
      boosts: [{ id: 'b', times: 2, rules: ['lesson'] }],
    },
    [0, 17, 17],
    async (act) => {
      for (const n of [7, 8]) await act.lesson(n, `day ${n}`);
      await act.reverse(9, 'day 7');
    },
  ],
  [
    'the reversal of a task lowers the week of a merge that paid',
    TASKS,
    [0, 1, 1],
    async (act) => {
      await act.lesson(6, 'own');
      await act.lesson(7, 'theirs', 'guest');
      await act.merge(8);
      await grant(act, 8, { points: 1 });
      expect(await act.scores()).toEqual([0, 51, 51]);
      await act.reverse(9, 'theirs');
    },
  ],
  [
    "a reversal and a revoke lower the weeks of a guest's entries",
    { ...DAYS, pools, rewards: [{ ...daily, give: { points: 10, chest: 1 } }] },
    [17, 17, 34],
    async (act) => {
      await act.checkIns([5, 7, 8], 'guest');
      await act.on(8).grant('guest', { points: 4 }, { idempotencyKey: 'gift' });
      await act.merge(9);
      await act.reverse(9, 'gift');
      await act.revoke(9, 7);
    },
  ],
  [
    "a revoke lowers the week of a guest's make-up",
    { ...DAYS, rewards: [daily] },
    [20, 0, 20],
    async (act) => {
      await act.checkIns([5, 7], 'guest');
      await act.on(8).makeUp('guest', march(6));
      await act.merge(9);
      await act.revoke(9, 6);
    },
  ],
  [
    "a merge leaves out a task's payment that both users had",
    { boards, tasks: [{ ...lessons, every: 1, limit: 1 }] },
    [0, 50, 50],
    async (act) => {
      await act.lesson(7, 'theirs', 'guest');
      await act.lesson(8, 'own');
      await act.merge(9);
    },
  ],
  [
    "a merge takes a task's dropped payment off the week in which the guest had it",
    { boards, tasks: [{ ...lessons, every: 1, limit: 1 }] },
    [0, 57, 57],
    async (act) => {
      await act.lesson(1, 'theirs', 'guest');
      await act.dropEntries(10);
      await act.lesson(10, 'own');
      await act.on(10).grant('guest', { points: 7 });
      await act.merge(10);
    },
  ],
  [
    'a merge that drops balances drops their scores',
    { ...DAYS, rewards: [daily] },
    [0, 10, 10],
    async (act) => {
      await act.checkIns([7], 'guest');
      await act.checkIns([8]);
      await act.merge(9, 'drop');
      expect(await act.scores('guest')).toEqual([0, 0, 0]);
    },
  ],
  ...['add', 'drop'].map((balances) => [
    `progress goes along in a merge with ${balances}, and can be revoked`,
    PROGRESS,
    [1, 0, 1],
    async (act) => {
      await act.on(7).progress('guest', 1);
      await act.on(8).progress('guest', 6);
      await act.on(8).progress('u', 2);
      await act.merge(9, balances);
      expect(await act.scores()).toEqual([1, 8, 9]);
      await act.revoke(14, 8);
    },
  ]),
  [
    'a revoke takes back only the progress that the board counted',
    { ...PROGRESS, boards: [] },
    [0, 1, 1],
    async (act) => {
      await act.on(1).progress('u', 6);
      await act.put({ boards: PROGRESS.boards });
      await act.on(1).progress('u', 2);
      await act.on(2).progress('u', 1);
      await act.revoke(2, 1);
    },
  ],
  [
    'a revoke takes progress off a total for 62 days',
    PROGRESS,
    [0, 0, 5],
    async (act) => {
      await act.on(1).progress('u', 5);
      await act.on(2).progress('u', 6);
      for (const n of [1, 2]) await act.revoke(64, n);
    },
  ],
  [
    'dry runs change no score',
    DAYS,
    [0, 10, 10],
    async (act) => {
      await act.checkIns([1]);
      await act.on(2).checkIn('u', { dryRun: true });
      await act.on(2).revoke('u', march(1), { dryRun: true });
    },
  ],
  [
    "in a shared wallet the program that paid has the score, by the wallet's day",
    { boards },
    [0, 1, 1],
    async (act) => {
      await act.daybit.programs.put('east', { wallet: 'p', timeZone: 'Pacific/Kiritimati', boards });
      const east = act.daybit.program('east');
      await grant(act, 7, { points: 1 });
      await east.grant('u', { points: 20 }, { idempotencyKey: 'east' });
      await east.reverse('u', { key: 'east' }, { amounts: { points: 2 } });
      await act.daybit.flush();
      expect(await east.rank('weekly', 'u', { week: march(7) })).toMatchObject({ score: 18 });
    },
  ],
];

function playCases(storage, cases) {
  for (const [name, rules, scores, play] of cases)
    scenariosOn(storage)(name, rules, async (staged) => {
      const act = actionsOn(staged, rules);
      await play(act);
      expect(await act.scores()).toEqual(scores);
    });
}

const damageStates = ({ options }) => query(options.database, 'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)');

onStorages(ONE_PER_ENGINE, (storage) => {
  playCases(storage, ON_EVERY_ENGINE);

  const rules = { ...DAYS, places: true, assets: { points: { expires: { days: 3 } } } };
  scenariosOn(storage)(
    'a repair brings back scores and places, also after the boards have changed',
    rules,
    async (staged) => {
      const act = actionsOn(staged, rules);
      await act.put({ boards: [...boards, { id: 'gone', asset: 'points', per: 'month' }] });
      await act.checkIns([1, 6, 7, 8]);
      await act.revoke(8, 7);
      await act.checkIns([14], 'guest');
      await act.merge(14);
      await act.checkIns([15], 'first');
      await act.checkIns([15]);
      await act.put({ boards: [...boards, { id: 'new', asset: 'points', per: 'month' }] });
      await act.daybit.flush();

      await damageStates(staged);
      expect((await act.daybit.verify({ repair: true })).problems.filter((one) => one.needsDecision)).toEqual([]);
      expect(await act.scores()).toEqual([20, 10, 50]);
      expect(await staged.p.rank('today', 'u')).toMatchObject({ rank: 2 });
      expect(await staged.p.status('u')).toMatchObject({ place: 2 });
    },
  );
});

onStorages(['sqlite'], (storage) => {
  playCases(storage, ON_SQLITE);

  test('a day that is revoked after its points were spent, and then earned again, counts once', async () => {
    const { daybit, p, clock } = await stage(storage, DAYS);
    const scoreAfter = async (write) => {
      await write;
      await daybit.flush();
      return (await p.rank('ever', 'u'))?.score ?? 0;
    };
    clock(march(2));
    await p.checkIn('u');
    await p.spend('u', { points: 10 });
    for (let round = 0; round < 2; round++)
      expect([await scoreAfter(p.revoke('u', march(2))), await scoreAfter(p.checkIn('u'))]).toEqual([0, 10]);
  });

  test('a revoke takes a lost bonus off the week that paid it, and no other day', async () => {
    const steps = [10, 10, 10, 10, 10, 10, 100].map((points) => ({ points }));
    const { daybit, p, tap } = await stage(storage, { rewards: [{ id: 'week', count: 'streak', steps }], boards });
    await tap('u', [2, 3, 4, 5, 6, 7, 8].map(march));
    const weeksAfterRevoking = async (day) => {
      await p.revoke('u', march(day));
      await daybit.flush();
      const ranks = await Promise.all([1, 8].map((week) => p.rank('weekly', 'u', { week: march(week) })));
      return ranks.map((rank) => rank?.score);
    };
    expect(await weeksAfterRevoking(2)).toEqual([50, 10]);
    expect(await weeksAfterRevoking(4)).toEqual([40, 10]);
  });

  test("the privacy export has a user's scores and places", async () => {
    const { daybit, p, clock } = await stage(storage, { ...PROGRESS, places: true });
    clock(march(2));
    await p.progress('u', 7);
    const { programs } = await daybit.users.export('u');
    expect(programs[0].scores.toSorted((a, b) => a.board.localeCompare(b.board))).toEqual([
      { board: 'ever', until: null, score: 7 },
      { board: 'today', until: march(2), score: 1 },
      { board: 'weekly', until: march(7), score: 7 },
    ]);
  });

  test('a repair asks for a decision if the entries of a score are gone', async () => {
    const staged = await stage(storage, DAYS);
    const act = actionsOn(staged, DAYS);
    await act.checkIns([1, 8]);
    await act.dropEntries(8);
    await damageStates(staged);
    expect((await act.daybit.verify({ repair: true })).problems).toContainEqual(
      expect.objectContaining({ user: 'u', needsDecision: true }),
    );
  });
});
