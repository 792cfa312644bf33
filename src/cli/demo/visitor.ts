// The sample page's user. Their story is counted back from today, so it ends the same way on any date.
import type { Program } from '../../index.js';
import type { Person } from './people.js';
import type { DayOf } from './programs.js';
import { SUPPORT } from './support.js';

export const VISITOR = 'demo-you';

/** Day 11 gets made up, day 8 frozen and days 43 to 41 excused. Days 4 and 3 are the gap that is left to mend. */
const MISSED = [131, 130, 77, 43, 42, 41, 11, 8, 4, 3];
const FIRST_DAY = 200;
/** How many draws from the guaranteed prize the visitor stops. */
const DRAWS_LEFT = 3;

const checkIns = Array.from({ length: FIRST_DAY }, (_, index) => FIRST_DAY - index).filter(
  (ago) => !MISSED.includes(ago),
);

/** They have not checked in today. Their orders are in `playVisitor`. */
export const visitor: Person = {
  id: VISITOR,
  signedUp: FIRST_DAY,
  checkIns,
  lessons: checkIns.filter((ago) => ago % 2 === 0),
  orders: [],
};

async function drawUntilNearGuarantee(daily: Program): Promise<void> {
  let status = await daily.status(VISITOR);
  while (status.guarantees.some(({ within }) => within > DRAWS_LEFT)) {
    const bought = await daily.buy(VISITOR, 'draw');
    if (bought.outcome !== 'recorded') return;
    status = bought.status;
  }
}

/** What the visitor does `daysAgo` days back, beside checking in. The database's clock must be set to that day. */
export async function playVisitor(daily: Program, daysAgo: number, dayOf: DayOf): Promise<void> {
  if (daysAgo === 13) {
    await daily.completeTask(VISITOR, 'profile');
    await daily.completeTask(VISITOR, 'order', { times: 320, idempotencyKey: 'order-1001' });
  }
  if (daysAgo === 12) await daily.completeTask(VISITOR, 'invite', { idempotencyKey: 'invite-demo-0002' });
  if (daysAgo === 10) await daily.makeUp(VISITOR, dayOf(11));
  if (daysAgo === 9) await daily.completeTask(VISITOR, 'order', { times: 480, idempotencyKey: 'order-1002' });
  if (daysAgo === 7) await daily.buy(VISITOR, 'tote');
  if (daysAgo === 6) {
    await daily.excuse(VISITOR, { from: dayOf(43), to: dayOf(41) }, { ...SUPPORT, note: 'On holiday' });
    await drawUntilNearGuarantee(daily);
  }
  if (daysAgo === 5) await daily.completeTask(VISITOR, 'invite', { idempotencyKey: 'invite-demo-0003' });
  if (daysAgo === 2) {
    await daily.reverse(VISITOR, { key: 'order-1002' }, { ...SUPPORT, times: 120, note: 'One item sent back' });
    await daily.buy(VISITOR, 'mug', { idempotencyKey: 'cart-77' });
  }
  if (daysAgo === 1) {
    await daily.reverse(VISITOR, { key: 'cart-77' }, { ...SUPPORT, note: 'Order cancelled' });
    const notes = { note: 'Sorry for the outage', privateNote: 'Asked twice by mail' };
    await daily.grant(VISITOR, { points: 50 }, { ...SUPPORT, ...notes, lastDay: dayOf(-3) });
  }
  if (daysAgo === 0) await daily.completeTask(VISITOR, 'review');
}
