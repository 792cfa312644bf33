import { type EpochDay, type EpochMonth, earlier, FIRST_DAY, monthOf, plus } from '../../time/days.js';
import { type LocalDay, localDay } from '../../time/zones.js';
import type { Rules } from '../program/compiled.js';
import { Timeline } from '../streaks/timeline.js';

export const FREEZES = 'freezes';

/** One user in one program: all that the rules read and write. */
export interface Member {
  readonly timeline: Timeline;
  /** No asset is listed at zero. */
  readonly balances: ReadonlyMap<string, number>;
  /** By rule and asset, joined with a space. */
  readonly overpaid: ReadonlyMap<string, number>;
  /** The latest day that freezes have been settled for. */
  readonly settled: EpochDay;
  /** Null while the user has the program's zone. */
  readonly timeZone: string | null;
  /** How many of the program's clock changes have been applied to this member. */
  readonly clockChanges: number;
  /** The instants of the latest jumps, oldest first. */
  readonly jumpsMs: readonly number[];
  /** Make-ups used, by month. */
  readonly makeUps: ReadonlyMap<EpochMonth, number>;
  /** The assets that have had their opening balance. */
  readonly opened: readonly string[];
}

export const NONE: ReadonlyMap<never, never> = new Map<never, never>();

export const newMember: Member = {
  timeline: Timeline.empty,
  balances: NONE,
  overpaid: NONE,
  settled: plus(FIRST_DAY, -1),
  timeZone: null,
  clockChanges: 0,
  jumpsMs: [],
  makeUps: NONE,
  opened: [],
};

export function todayOf(member: Pick<Member, 'timeZone'>, rules: Rules, nowMs: number): LocalDay {
  return localDay(nowMs, member.timeZone ?? rules.timeZone, rules.dayStartMs);
}

export function balanceOf(member: Member, asset: string): number {
  return member.balances.get(asset) ?? 0;
}

/** The member with the months summed up that the next check-in and status do not need. */
export function compacted(member: Member): Member {
  const { lastDay } = member.timeline;
  if (lastDay === null) return member;
  // A week's counter reaches six days back, and freezes need every day that is not settled.
  const needed = earlier(plus(lastDay, -6), balanceOf(member, FREEZES) > 0 ? member.settled : lastDay);
  const timeline = member.timeline.summedUpBefore(monthOf(needed));
  return timeline === member.timeline ? member : { ...member, timeline };
}
