import { type EpochDay, type EpochMonth, earlier, FIRST_DAY, monthOf, plus } from '../../time/days.js';
import { type LocalDay, localDay } from '../../time/zones.js';
import { FREEZES } from '../assets.js';
import type { Rules } from '../program/compiled.js';
import { rangeOf } from '../rewards/window.js';
import { Timeline } from '../streaks/timeline.js';
import type { TaskCount } from '../tasks/task-count.js';
import { type Flags, NO_FLAGS } from './flags.js';

/** A part of a balance that expires. It can be used until the end of `lastDay`. */
export interface Lot {
  asset: string;
  amount: number;
  lastDay: EpochDay;
}

/** A user's score on a board of amounts in one period or, on the board of places, their place on one day. */
export interface HeldScore {
  /** The board's number. */
  board: number;
  /** The period's last day. */
  period: EpochDay;
  score: number;
}

/** What the rules need to know of a user from outside their row in this program. It is read, and never stored. */
interface ExternalState {
  /** Those of the user's tags that the program's boosts name. */
  tags: ReadonlySet<string>;
  /** The user's own zone in the program whose wallet this one uses. */
  walletZone: string | null;
}

/** One user in one program: all that the rules read and write. */
export type Member = Readonly<MemberCopy>;

/** A member that may be changed. A spread would copy one too, but several times slower, since members come in several shapes. */
export class MemberCopy {
  timeline: Timeline;
  /** No asset is listed at zero. */
  balances: ReadonlyMap<string, number>;
  /** The parts of the balances that expire: soonest first, then by asset. The rest of a balance never does. */
  lots: readonly Lot[];
  /** What each rule has paid too much, and withholds from its next payments. The key is the rule, a space and the asset. */
  overpaid: ReadonlyMap<string, number>;
  /** By asset: what was taken back beyond the balance. Any credit repays it, so no asset has both a debt and a balance. */
  debts: ReadonlyMap<string, number>;
  /** Missed days up to this one have used their freezes. Later ones are still to be settled: see streaks/freezes.ts. */
  settled: EpochDay;
  /** Null while the user has the program's zone. */
  timeZone: string | null;
  /** How many of the program's clock changes have been applied to this member. */
  clockChanges: number;
  /** The instants of the latest changes of zone that changed the user's date, oldest first. */
  jumpsMs: readonly number[];
  /** Make-ups used, by month. */
  makeUps: ReadonlyMap<EpochMonth, number>;
  /** The assets that have had their opening balance. */
  opened: readonly string[];
  /** How often the user has won each prize, or bought each item. The key is the pool or `ITEMS`, a space and the id. */
  wins: ReadonlyMap<string, number>;
  /** The user's draws since they last won each guaranteed prize. pools/guarantee.ts makes the keys. */
  sinceWin: ReadonlyMap<string, number>;
  /** By task, the counts of the latest period in which the user did it. Those of earlier periods are memos. */
  tasks: ReadonlyMap<string, TaskCount>;
  /** None is 0. */
  scores: readonly HeldScore[];
  /**
   * What a revoke would take off the boards of progress: the numbers of each `Sent` of boards/sent-progress.ts, in the order
   * of their booked days. Every write reads up to two months of them, so they are one flat array.
   */
  sentProgress: readonly number[];
  /** The user's own daily goal. Null while they have the program's. */
  goal: number | null;
  /** What they have done towards it, by day. */
  progress: ReadonlyMap<EpochDay, number>;
  flags: Flags;
  external: ExternalState;

  constructor(member: Member) {
    this.timeline = member.timeline;
    this.balances = member.balances;
    this.lots = member.lots;
    this.overpaid = member.overpaid;
    this.debts = member.debts;
    this.settled = member.settled;
    this.timeZone = member.timeZone;
    this.clockChanges = member.clockChanges;
    this.jumpsMs = member.jumpsMs;
    this.makeUps = member.makeUps;
    this.opened = member.opened;
    this.wins = member.wins;
    this.sinceWin = member.sinceWin;
    this.tasks = member.tasks;
    this.scores = member.scores;
    this.sentProgress = member.sentProgress;
    this.goal = member.goal;
    this.progress = member.progress;
    this.flags = member.flags;
    this.external = member.external;
  }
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
  sinceWin: NONE,
  tasks: NONE,
  scores: [],
  sentProgress: [],
  goal: null,
  progress: NONE,
  flags: NO_FLAGS,
  external: { tags: new Set(), walletZone: null },
};

export function todayOf(member: Pick<Member, 'timeZone'>, rules: Rules, nowMs: number): LocalDay {
  return localDay(nowMs, member.timeZone ?? rules.timeZone, rules.dayStartMs);
}

/** By how many days the member's today can be ahead of the program's. */
export function daysAheadOf({ timeZone }: Member): number {
  return timeZone === null ? 0 : 2;
}

export function balanceOf(member: Member, asset: string): number {
  return member.balances.get(asset) ?? 0;
}

/** The row keeps the months of a rule's open window up to this length. Those of a longer one are loaded when needed. */
const KEPT_WINDOW_DAYS = 3660;

/** The first day whose mark the reward rules read when the user next checks in. For earlier days, the summary is enough. */
function firstDayRead(rules: Rules, firstDay: EpochDay, lastDay: EpochDay): EpochDay {
  let first = lastDay;
  for (const { counting, window } of rules.rewards) {
    first = earlier(first, counting.firstDayRead?.(lastDay, rules.schedule) ?? lastDay);
    const range = window && rangeOf(window, firstDay);
    const isOpen = range && range.to >= lastDay && lastDay - range.from <= KEPT_WINDOW_DAYS;
    if (isOpen && range.from > firstDay) first = earlier(first, range.from);
  }
  return first;
}

/** Replaces the months that the next check-in and status do not need by their summary, so that the row stays small. */
export function compacted(member: Member, rules: Rules): Member {
  const { lastDay } = member.timeline;
  if (lastDay === null) return member;
  // Late check-ins and make-ups mostly reach back a few days, and freezes need every day that is not settled.
  const recent = plus(lastDay, -6 - daysAheadOf(member));
  const forStreaks = earlier(recent, balanceOf(member, FREEZES) > 0 ? member.settled : lastDay);
  const forRewards = firstDayRead(rules, member.timeline.firstDay ?? lastDay, lastDay);
  const timeline = member.timeline.under(rules.schedule).summedUpBefore(monthOf(earlier(forStreaks, forRewards)));
  if (timeline.past === member.timeline.past) return member;
  const shorter = new MemberCopy(member);
  shorter.timeline = timeline;
  return shorter;
}
