import { type EpochDay, type EpochMonth, earlier, FIRST_DAY, monthOf, plus } from '../../time/days.js';
import { type LocalDay, localDay } from '../../time/zones.js';
import { FREEZES } from '../assets.js';
import type { Rules } from '../program/compiled.js';
import { rangeOf } from '../rewards/window.js';
import { Timeline } from '../streaks/timeline.js';
import { type Flags, NO_FLAGS } from './flags.js';

/** The part of a balance that can be used through a last day. */
export interface Lot {
  asset: string;
  amount: number;
  lastDay: EpochDay;
}

/** What the rules need to know of a user from outside their row in this program. It is read, and never stored. */
export interface Surroundings {
  /** Those of the user's tags that the program's boosts name. */
  tags: ReadonlySet<string>;
  /** The user's own zone in the program whose wallet this one uses. */
  walletZone: string | null;
}

/** One user in one program: all that the rules read and write. */
export interface Member {
  readonly timeline: Timeline;
  /** No asset is listed at zero. */
  readonly balances: ReadonlyMap<string, number>;
  /** The parts of the balances that expire: soonest first, then by asset. The rest of a balance never does. */
  readonly lots: readonly Lot[];
  /** By rule and asset, joined with a space. */
  readonly overpaid: ReadonlyMap<string, number>;
  /** By asset: what was taken back beyond the balance. Any credit repays it, so no asset has both a debt and a balance. */
  readonly debts: ReadonlyMap<string, number>;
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
  /** Prizes won, by pool and prize, joined with a space. */
  readonly wins: ReadonlyMap<string, number>;
  /** The user's own daily goal. Null while they have the program's. */
  readonly goal: number | null;
  /** What they have done towards it, by day. */
  readonly progress: ReadonlyMap<EpochDay, number>;
  readonly flags: Flags;
  readonly surroundings: Surroundings;
}

export const NONE: ReadonlyMap<never, never> = new Map<never, never>();

export const newMember: Member = {
  timeline: Timeline.empty,
  balances: NONE,
  lots: [],
  overpaid: NONE,
  debts: NONE,
  settled: plus(FIRST_DAY, -1),
  timeZone: null,
  clockChanges: 0,
  jumpsMs: [],
  makeUps: NONE,
  opened: [],
  wins: NONE,
  goal: null,
  progress: NONE,
  flags: NO_FLAGS,
  surroundings: { tags: new Set(), walletZone: null },
};

/** A copy to change. A spread would do the same, but is several times slower when it meets both members and drafts. */
export function copyOf(member: Member): { -readonly [Key in keyof Member]: Member[Key] } {
  return {
    timeline: member.timeline,
    settled: member.settled,
    balances: member.balances,
    overpaid: member.overpaid,
    debts: member.debts,
    timeZone: member.timeZone,
    makeUps: member.makeUps,
    clockChanges: member.clockChanges,
    lots: member.lots,
    goal: member.goal,
    progress: member.progress,
    flags: member.flags,
    wins: member.wins,
    surroundings: member.surroundings,
    jumpsMs: member.jumpsMs,
    opened: member.opened,
  };
}

export function todayOf(member: Pick<Member, 'timeZone'>, rules: Rules, nowMs: number): LocalDay {
  return localDay(nowMs, member.timeZone ?? rules.timeZone, rules.dayStartMs);
}

/** How far the member's today can be ahead of the program's. */
export function daysAheadOf({ timeZone }: Member): number {
  return timeZone === null ? 0 : 2;
}

export function balanceOf(member: Member, asset: string): number {
  return member.balances.get(asset) ?? 0;
}

/** A window that has been open for longer than this has its months loaded when they are needed. */
const KEPT_WINDOW_DAYS = 3660;

/** The first day that the rules read when the user next checks in, where the summary of older months will not do. */
function reachOf(rules: Rules, firstDay: EpochDay, lastDay: EpochDay): EpochDay {
  let reach = lastDay;
  for (const { counting, window } of rules.rewards) {
    reach = earlier(reach, counting.firstDayRead?.(lastDay, rules.schedule) ?? lastDay);
    const range = window && rangeOf(window, firstDay);
    const isOpen = range && range.to >= lastDay && lastDay - range.from <= KEPT_WINDOW_DAYS;
    if (isOpen && range.from > firstDay) reach = earlier(reach, range.from);
  }
  return reach;
}

/** The member with the months summed up that the next check-in and status do not need. */
export function compacted(member: Member, rules: Rules): Member {
  const { lastDay } = member.timeline;
  if (lastDay === null) return member;
  // Late check-ins and make-ups mostly reach back a few days, and freezes need every day that is not settled.
  const recent = plus(lastDay, -6 - daysAheadOf(member));
  const needed = earlier(recent, balanceOf(member, FREEZES) > 0 ? member.settled : lastDay);
  const timeline = member.timeline
    .under(rules.schedule)
    .summedUpBefore(monthOf(earlier(needed, reachOf(rules, member.timeline.firstDay ?? lastDay, lastDay))));
  if (timeline.past === member.timeline.past) return member;
  const shorter = copyOf(member);
  shorter.timeline = timeline;
  return shorter;
}
