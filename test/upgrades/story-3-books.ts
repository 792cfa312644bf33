// A second database of format 3, whose entries are hard to put on their booked days.

export const TIME_ZONE = 'Asia/Shanghai';
export const START = new Date('2026-01-01T12:00Z');
export const NOW = new Date('2026-03-10T12:00Z');

const rules = { assets: { points: { expires: { days: 5 } } }, maxFreezes: 3 };
const rewards = [{ id: 'daily', count: 'total', every: 1, give: { points: 5, freezes: 1 } }];

/** Leaves an erasure in January. Then come late expiries, other clocks and a clock that went back. */
export async function fill(daybit, clock) {
  const at = (time) => {
    clock.now = new Date(`2026-${time}:00Z`);
  };
  await daybit.programs.put('p', rules);
  await daybit.programs.put('abroad', { wallet: 'p', timeZone: 'America/Los_Angeles', maxFreezes: 3, rewards });
  const [p, abroad] = [daybit.program('p'), daybit.program('abroad')];
  at('01-05T20');
  await p.grant('gone', { gems: 9 });
  await daybit.users.erase('gone');

  for (const time of ['02-01T20', '02-02T10', '02-03T20']) {
    at(time);
    for (const user of ['mei', 'kai', 'guest']) await abroad.checkIn(user);
  }
  await daybit.users.merge('guest', 'kai', { balances: 'drop' });
  at('02-05T20');
  await daybit.programs.put('p', { ...rules, timeZone: 'Pacific/Honolulu', dayStart: '04:00' });
  at('02-06T12');
  await p.grant('mei', { gems: 1 });
  await abroad.grant('mei', { gems: 2 });
  at('02-07T12');
  await daybit.programs.put('p', rules);
  at('03-01T20');
  await p.grant('mei', { gems: 4 });
  at('02-20T20');
  await p.grant('mei', { gems: 8 });
  at('03-10T12');
  await daybit.archive();
}

export async function answersOf(daybit) {
  await daybit.flush();
  const booksOf = (program) => daybit.analytics.rewards({ program, from: '2026-01-01', to: '2026-03-10', by: 'month' });
  return { p: await booksOf('p'), abroad: await booksOf('abroad') };
}
