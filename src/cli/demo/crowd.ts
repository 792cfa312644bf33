// What the invented users do on one of the latest days.
import type { Daybit, Program } from '../../index.js';
import type { Person } from './people.js';
import { type DayOf, FESTIVAL_DAYS_AGO, STUDY_GOAL } from './programs.js';
import { SUPPORT } from './support.js';
import { VISITOR } from './visitor.js';

/** The latest days are real writes, so that there are ledgers, freezes and make-ups. Earlier ones are imported. */
export const PLAYED_DAYS = 14;

/** For each task and item, the share of a day's users who try it. Some are refused, as real ones are. */
const TASK_SHARES = { share: 0.05, review: 0.04, profile: 0.01, invite: 0.005 };
const ITEM_SHARES = { draw: 0.05, coupon: 0.02, freeze: 0.015, tote: 0.015, mug: 0.02 };

export interface Crowd {
  people: Person[];
  /** Those who also use the programs beside `daily`. */
  keen: Person[];
  dayOf: DayOf;
  random(): number;
}

export async function checkInCrowd(daybit: Daybit, { people, keen, random }: Crowd, ago: number): Promise<void> {
  const came = ({ checkIns }: Person): boolean => checkIns.includes(ago);
  const keenToday = keen.filter(came);
  await Promise.all(people.filter(came).map(({ id }) => daybit.program('daily').checkIn(id)));
  await Promise.all(
    keenToday.map(({ id }) => daybit.program('study').progress(id, Math.ceil(STUDY_GOAL * (0.8 + random())))),
  );
  if (ago <= FESTIVAL_DAYS_AGO) await Promise.all(keenToday.map(({ id }) => daybit.program('festival').checkIn(id)));
}

/** Some of the orders of two days before are sent back, wholly or in part. */
async function orderAndRefund(daily: Program, { people, dayOf, random }: Crowd, ago: number): Promise<void> {
  const ordering = (day: number): Person[] => people.filter(({ orders }) => day < PLAYED_DAYS && orders.includes(day));
  const keyOf = (day: number): string => `order-${dayOf(day)}`;
  const yuan = (): number => 30 + Math.floor(500 * random() ** 2);
  await Promise.all(
    ordering(ago).map(({ id }) => daily.completeTask(id, 'order', { times: yuan(), idempotencyKey: keyOf(ago) })),
  );
  await Promise.all(
    ordering(ago + 2)
      .filter(() => random() < 0.15)
      .map(({ id }) => daily.reverse(id, { key: keyOf(ago + 2) }, random() < 0.5 ? { times: 25 } : {})),
  );
}

/** Make-ups, tasks, orders and purchases, with a few refunds. The visitor has a story of their own. */
export async function earnAndSpend(daily: Program, crowd: Crowd, ago: number): Promise<void> {
  const { people, dayOf, random } = crowd;
  const present = people.filter(({ id, checkIns }) => id !== VISITOR && checkIns.includes(ago));
  const some = (share: number): Person[] => present.filter(() => random() < share);

  const makingUp = some(0.1).filter(({ checkIns }) => !checkIns.includes(ago + 1));
  await Promise.all(makingUp.map(({ id }) => daily.makeUp(id, dayOf(ago + 1))));
  await Promise.all(
    Object.entries(TASK_SHARES).flatMap(([task, share]) => some(share).map(({ id }) => daily.completeTask(id, task))),
  );
  await orderAndRefund(daily, crowd, ago);
  const purchases = await Promise.all(
    Object.entries(ITEM_SHARES).flatMap(([item, share]) => some(share).map(({ id }) => daily.buy(id, item))),
  );
  for (const { entry, status } of purchases) {
    const target = entry && { entry: entry.id };
    if (target && entry.item === 'tote' && random() < 0.3)
      await daily.reverse(status.user, target, { ...SUPPORT, note: 'Order cancelled' });
    if (target && entry.item === 'mug' && random() < 0.3)
      await daily.reverse(status.user, target, { ...SUPPORT, amounts: { points: 100 }, note: 'Arrived chipped' });
  }
}
