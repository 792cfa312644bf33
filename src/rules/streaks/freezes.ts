// A freeze covers a missed day. No job runs at midnight to spend it: the days since a user's latest write are "settled"
// whenever they are read, and their next write stores the outcome.
import { type EpochDay, earlier, later, NO_END, plus } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import { Draft } from '../member/draft.js';
import { balanceOf, type Member, todayOf } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import type { Mark } from './marks.js';
import type { Timeline } from './timeline.js';
import { underRules } from './travel.js';

function nextRunAfter(timeline: Timeline, day: EpochDay): EpochDay {
  return timeline.runs.find(({ from }) => from > day)?.from ?? NO_END;
}

/** Spends freezes on the unsettled days up to `through`, oldest first. */
export function settle(draft: Draft, through: EpochDay): void {
  const held = balanceOf(draft, FREEZES);
  let used = 0;
  let day = plus(draft.settled, 1);
  while (used < held && day <= through) {
    const run = draft.timeline.runHolding(day) ?? draft.timeline.runHolding(plus(day, -1));
    if (run && run.to >= day) day = plus(run.to, 1);
    else if (run && run.length > 0) {
      draft.mark(day, 'frozen');
      day = plus(day, 1);
      used++;
    } else day = nextRunAfter(draft.timeline, day);
  }
  draft.debit(FREEZES, used);
  draft.settled = later(draft.settled, through);
}

/** A draft of the member as they are when `day` begins, with freezes spent on the days that they have missed. */
export function settledFor(member: Member, rules: Rules, day: EpochDay): Draft {
  const draft = new Draft(underRules(member, rules), rules.maxFreezes);
  settle(draft, earlier(plus(day, -1), rules.ends));
  // Days after a campaign's end use no freeze. They count as settled, so that they use none if it is extended later.
  draft.settled = later(draft.settled, plus(day, -1));
  return draft;
}

/** The same for a reader, who needs no draft of a member without freezes. Its `settled` can lag behind. */
export function readAsSettled(member: Member, rules: Rules, day: EpochDay): Member {
  return balanceOf(member, FREEZES) > 0 ? settledFor(member, rules, day) : underRules(member, rules);
}

/** `settledFor` the member's present day. */
export function settledNow(member: Member, rules: Rules, nowMs: number): Draft {
  return settledFor(member, rules, todayOf(member, rules, nowMs).day);
}

/** Marks a day, and releases a freeze that was on it. */
export function fill(draft: Draft, rules: Rules, day: EpochDay, mark: Mark): void {
  const wasFrozen = draft.timeline.markOn(day) === 'frozen';
  draft.mark(day, mark);
  if (wasFrozen) release(draft, rules, day);
}

/** Frees the freeze that was on a day. It covers the missed day that ended the run, if there is one, or else returns to the user. */
export function release(draft: Draft, rules: Rules, day: EpochDay): void {
  const after = plus(draft.timeline.runHolding(day)?.to ?? day, 1);
  if (after <= Math.min(draft.settled, rules.ends)) draft.mark(after, 'frozen');
  else draft.credit(FREEZES, 1);
}
