import { earlier, plus } from '../../time/days.js';
import { type Decision, record } from '../decision.js';
import type { Member } from '../member/member.js';
import { bookedDayAt, type Source } from '../program/source.js';
import { expirySteps } from './lots.js';

/**
 * The entries for what has expired in a wallet's owner, one for each last day. Null if nothing has. Each is booked on the
 * day after its last day, or today if that comes first. What a refund has just brought back is always booked `today`.
 */
export function expiriesOf(member: Member, owner: Source, nowMs: number, booked?: 'today'): Decision[] | null {
  const steps = expirySteps(member, owner.rules, nowMs);
  if (!steps) return null;
  const today = bookedDayAt(owner, nowMs);
  return steps.map((step) => {
    const lastDay = step.details?.expired?.[0]?.lastDay ?? today;
    return { ...record('expire', step), bookedDay: booked ? today : earlier(plus(lastDay, 1), today) };
  });
}
