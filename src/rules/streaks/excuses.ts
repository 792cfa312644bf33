// An excused day holds a streak without counting.

import { invalidField } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { type DayRange, daysIn, type EpochDay, formatDay, NO_END, plus } from '../../time/days.js';
import { type Decision, duplicate, record } from '../decision.js';
import { type Member, todayOf } from '../member/member.js';
import type { Chance } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import { pay } from '../rewards/pay.js';
import { updateLots } from '../wallets/lots.js';
import { fill, settledFor } from './freezes.js';
import { daysOfMask } from './marks.js';
import type { Timeline } from './timeline.js';

export function excuse(member: Member, rules: Rules, nowMs: number, range: DayRange, chance: Chance | null): Decision {
  const today = todayOf(member, rules, nowMs).day;
  if (range.to - today > limits.excuseDays) {
    const lastDay = formatDay(plus(today, limits.excuseDays));
    const message = `must be within ${limits.excuseDays} days from today. End by ${lastDay}.`;
    throw invalidField('to', message, { code: 'too_far_ahead', lastDay });
  }
  const draft = settledFor(member, rules, today);
  const before = draft.timeline;
  for (const day of daysIn(range)) {
    if ((draft.timeline.markOn(day) ?? 'frozen') === 'frozen') fill(draft, rules, day, 'excused');
  }
  if (draft.timeline === before) return duplicate();
  pay(draft, rules, { before, after: draft.timeline, day: null }, chance);
  updateLots(draft, rules, nowMs);
  draft.details = { ...draft.details, range };
  return record('excuse', draft);
}

/** The excused days from one day on, oldest first. */
export function excusedFrom(timeline: Timeline, from: EpochDay): EpochDay[] {
  return timeline.within({ from, to: NO_END }).months.flatMap(({ month, excused }) => daysOfMask(month, excused));
}

/** Clears the excused days from today on. */
export function endExcuse(member: Member, rules: Rules, nowMs: number, chance: Chance | null): Decision {
  const today = todayOf(member, rules, nowMs).day;
  const draft = settledFor(member, rules, today);
  const before = draft.timeline;
  const days = excusedFrom(before, today);
  const [from, to] = [days[0], days.at(-1)];
  if (from === undefined || to === undefined) return duplicate();
  for (const day of days) draft.mark(day, null);
  // After a change of zone, a day later than today can count. If the excuse was paid for joining that day to the streak,
  // this notes the payment as overpaid.
  pay(draft, rules, { before, after: draft.timeline, day: null }, chance);
  updateLots(draft, rules, nowMs);
  draft.details = { ...draft.details, range: { from, to } };
  return record('end_excuse', draft);
}
