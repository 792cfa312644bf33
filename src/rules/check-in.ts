// The writes by which a user shows up: a check-in, progress that reaches the day's goal, and a goal that is lowered to it.

import { limits } from '../plumbing/limits.js';
import { type EpochDay, earlier } from '../time/days.js';
import { dayAt } from '../time/zones.js';
import { type Decision, duplicate, record, refuse } from './decision.js';
import { demandGoal, meetsGoal, progressWith } from './goals/progress.js';
import { Draft } from './member/draft.js';
import { isHidden } from './member/flags.js';
import { type Member, todayOf } from './member/member.js';
import type { Chance } from './pools/draw.js';
import { isRunning, type Rules } from './program/compiled.js';
import { type Source, todayIn } from './program/source.js';
import { payCheckIn } from './rewards/pay.js';
import { fill, settledFor, settledNow } from './streaks/freezes.js';
import { counts } from './streaks/marks.js';
import { travel } from './streaks/travel.js';
import { updateLots } from './wallets/lots.js';

/** The options that say which day a check-in or progress is for. */
interface CallTime {
  atMs?: number;
  timeZone?: string;
  keepTimeZone?: boolean;
}

/** The zone that a check-in asks the user to live in from now on, if any. */
export function zoneToKeep({ atMs, timeZone, keepTimeZone }: CallTime): string | undefined {
  return atMs === undefined || keepTimeZone ? timeZone : undefined;
}

export type CheckInCommand = { kind: 'check_in' } & CallTime;
export type ProgressCommand = { kind: 'progress'; amount: number } & CallTime;

/** Makes a day `checked`, and pays for it. */
export function earn(draft: Draft, rules: Rules, day: EpochDay, chance: Chance | null): void {
  const before = draft.timeline;
  fill(draft, rules, day, 'checked');
  payCheckIn(draft, rules, { before, after: draft.timeline, day }, chance);
}

/** Gives the day that a call is for, and the member after any change of zone that it asks for. Or it gives the refusal. */
function dayOfCall(
  member: Member,
  rules: Rules,
  nowMs: number,
  when: CallTime,
): { day: EpochDay; moved: Member } | Decision {
  const { atMs, timeZone } = when;
  if (member.flags.blocked) return refuse('blocked');
  if (atMs !== undefined && nowMs - atMs > rules.lateMs) return refuse('too_late');
  if (atMs !== undefined && atMs - nowMs > limits.clockAheadMs) return refuse('in_future');
  const newZone = zoneToKeep(when);
  const moved = (newZone !== undefined && travel(member, rules, newZone, nowMs)) || member;
  const day =
    atMs === undefined
      ? todayOf(moved, rules, nowMs).day
      : dayAt(Math.min(atMs, nowMs), timeZone ?? member.timeZone ?? rules.timeZone, rules.dayStartMs);
  return isRunning(rules, day) ? { day, moved } : refuse('not_running', day);
}

function recordCheckIn(member: Member, rules: Rules, nowMs: number, day: EpochDay, chance: Chance | null): Decision {
  const draft = settledFor(member, rules, earlier(day, todayOf(member, rules, nowMs).day));
  earn(draft, rules, day, chance);
  updateLots(draft, rules, nowMs);
  return record('check_in', draft, day);
}

/** Whether a write is one of those that can make a `check_in` entry. */
export function mayCheckIn({ kind }: { kind: string }): boolean {
  return kind === 'check_in' || kind === 'progress' || kind === 'set_goal';
}

/** Whether a decision gets one of the day's places. Only the write path can tell which. */
export function earnsPlace({ entry, day, next }: Decision, source: Source, nowMs: number): boolean {
  return (
    source.rules.hasPlaces &&
    entry === 'check_in' &&
    day === todayIn(source, nowMs) &&
    !isHidden((next as Member).flags)
  );
}

export function checkIn(
  member: Member,
  rules: Rules,
  nowMs: number,
  command: CheckInCommand,
  chance: Chance | null,
): Decision {
  const found = dayOfCall(member, rules, nowMs, command);
  if ('outcome' in found) return found;
  const { day, moved } = found;
  if (counts(moved.timeline.markOn(day))) {
    const keepsZone = (moved.timeZone ?? rules.timeZone) === (member.timeZone ?? rules.timeZone);
    return keepsZone ? duplicate(day) : { ...duplicate(day), next: moved, entry: 'time_zone' };
  }
  return meetsGoal(moved, rules, day) ? recordCheckIn(moved, rules, nowMs, day, chance) : refuse('goal_not_met', day);
}

export function progress(
  member: Member,
  rules: Rules,
  nowMs: number,
  command: ProgressCommand,
  chance: Chance | null,
): Decision {
  demandGoal(rules, 'progress');
  const found = dayOfCall(member, rules, nowMs, command);
  if ('outcome' in found) return found;
  const { day, moved } = found;
  // Progress that falls short of the goal adds no ledger entry, and so must move no balance. So freezes are not settled here.
  const draft = new Draft(moved, rules.maxFreezes);
  draft.progress = progressWith(moved, [[day, command.amount]], rules, nowMs);
  return meetsGoal(draft, rules, day) && !counts(draft.timeline.markOn(day))
    ? recordCheckIn(draft, rules, nowMs, day, chance)
    : record(null, draft, day);
}

/** With null, the user returns to the program's goal. */
export function setGoal(
  member: Member,
  rules: Rules,
  nowMs: number,
  amount: number | null,
  chance: Chance | null,
): Decision {
  demandGoal(rules, 'setGoal');
  if (member.goal === amount) return duplicate();
  const draft = settledNow(member, rules, nowMs);
  draft.goal = amount;
  draft.details = { goal: amount };
  const first = record('set_goal', draft);
  const checked = checkIn(draft, rules, nowMs, { kind: 'check_in' }, chance);
  return checked.outcome === 'recorded' ? { ...checked, earlier: [first] } : first;
}
