// Every write, as a pure function: state, command, rules and time in; the next state out.

import type { Amounts } from '../input/fields.js';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type DayRange, daysIn, type EpochDay, earlier, formatDay, plus } from '../time/days.js';
import { dayAt } from '../time/zones.js';
import { Draft } from './member/draft.js';
import { FREEZES, type Member, todayOf } from './member/member.js';
import { isRunning, type Rules } from './program/compiled.js';
import type { Change, EntryKind, Refusal, WriteResult } from './results.js';
import { pay, takeBack } from './rewards/pay.js';
import { fill, settledFor } from './streaks/freezes.js';
import { makeUpObstacle, useMakeUp } from './streaks/make-ups.js';
import { counts, type Mark } from './streaks/marks.js';
import { afterClockChanges, travel } from './streaks/travel.js';

export interface CheckInCommand {
  kind: 'check_in';
  atMs?: number;
  timeZone?: string;
  keepTimeZone?: boolean;
}

/** The zone that a check-in asks the user to live in from now on, if any. */
export function zoneToKeep({ atMs, timeZone, keepTimeZone }: CheckInCommand): string | undefined {
  return atMs === undefined || keepTimeZone ? timeZone : undefined;
}

export type Command =
  | CheckInCommand
  | { kind: 'make_up'; day: EpochDay }
  | { kind: 'revoke'; day: EpochDay }
  | { kind: 'excuse'; range: DayRange }
  | { kind: 'time_zone'; timeZone: string }
  | { kind: 'grant'; amounts: Amounts }
  | { kind: 'opening'; amounts: Amounts }
  | { kind: 'spend'; cost: Amounts; give: Amounts }
  /** A use of an event. */
  | { kind: 'track'; day: EpochDay }
  /** Days oldest first. Without `marks`, each is `checked`. */
  | { kind: 'import'; days: ArrayLike<EpochDay>; marks?: readonly Mark[] };

export interface Decision {
  outcome: WriteResult['outcome'];
  reason?: Refusal;
  day?: EpochDay;
  /** The state to store, or null if nothing changes. */
  next: Member | null;
  /** The ledger entry to add, if any. */
  entry: EntryKind | null;
  /** With `next`, how balances move. On a make-up refused for its cost, how they would have. */
  changes: Change[];
  /** The days that an import or a tracked event marked. Their callers get this number instead of a result. */
  added?: number;
}

function refuse(reason: Refusal, day?: EpochDay): Decision {
  return { outcome: 'refused', reason, day, next: null, entry: null, changes: [] };
}

function duplicate(day?: EpochDay): Decision {
  return { outcome: 'duplicate', day, next: null, entry: null, changes: [] };
}

function record(entry: EntryKind | null, draft: Draft, day?: EpochDay): Decision {
  return { outcome: 'recorded', day, next: draft, entry, changes: draft.changes };
}

function settledNow(member: Member, rules: Rules, nowMs: number): Draft {
  return settledFor(member, rules, todayOf(member, rules, nowMs).day);
}

/** Makes a day count, and pays for it. */
export function earn(draft: Draft, rules: Rules, day: EpochDay, mark: 'checked' | 'made_up'): void {
  const before = draft.timeline;
  fill(draft, rules, day, mark);
  pay(draft, rules, before, day);
}

function checkIn(member: Member, rules: Rules, nowMs: number, command: CheckInCommand): Decision {
  const { atMs, timeZone } = command;
  if (atMs !== undefined && nowMs - atMs > rules.lateMs) return refuse('too_late');
  if (atMs !== undefined && atMs - nowMs > limits.clockAheadMs) return refuse('in_future');
  const zone = member.timeZone ?? rules.timeZone;
  const newZone = zoneToKeep(command);
  const moved = (newZone !== undefined && travel(member, rules, newZone, nowMs)) || member;
  const today = todayOf(moved, rules, nowMs).day;
  const day = atMs === undefined ? today : dayAt(Math.min(atMs, nowMs), timeZone ?? zone, rules.dayStartMs);

  if (!isRunning(rules, day)) return refuse('not_running', day);
  if (counts(moved.timeline.markOn(day))) {
    return (moved.timeZone ?? zone) === zone ? duplicate(day) : { ...duplicate(day), next: moved, entry: 'time_zone' };
  }
  const draft = settledFor(moved, rules, earlier(day, today));
  earn(draft, rules, day, 'checked');
  return record('check_in', draft, day);
}

function makeUp(member: Member, rules: Rules, nowMs: number, day: EpochDay): Decision {
  const today = todayOf(member, rules, nowMs).day;
  const draft = settledFor(member, rules, today);
  const obstacle = makeUpObstacle(draft, rules, day, today);
  if (obstacle === 'duplicate') return duplicate(day);
  if (obstacle && obstacle !== 'insufficient_balance') return refuse(obstacle, day);

  for (const [asset, amount] of sorted(rules.makeUp?.cost ?? {})) draft.debit(asset, amount);
  useMakeUp(draft, today);
  earn(draft, rules, day, 'made_up');
  return obstacle ? { ...refuse(obstacle, day), changes: draft.changes } : record('make_up', draft, day);
}

function revoke(member: Member, rules: Rules, nowMs: number, day: EpochDay): Decision {
  const draft = settledNow(member, rules, nowMs);
  const before = draft.timeline;
  if ((before.markOn(day) ?? 'frozen') === 'frozen') return refuse('not_marked', day);
  draft.mark(day, null);
  takeBack(draft, rules, before, day);
  return record('revoke', draft, day);
}

function excuse(member: Member, rules: Rules, nowMs: number, range: DayRange): Decision {
  const today = todayOf(member, rules, nowMs).day;
  if (range.to - today > limits.excuseDays) {
    throw invalid(
      `to must be within ${limits.excuseDays} days from today. End by ${formatDay(plus(today, limits.excuseDays))}.`,
    );
  }
  const draft = settledFor(member, rules, today);
  const before = draft.timeline;
  for (const day of daysIn(range)) {
    if ((draft.timeline.markOn(day) ?? 'frozen') === 'frozen') fill(draft, rules, day, 'excused');
  }
  if (draft.timeline === before) return duplicate();
  pay(draft, rules, before, null);
  return record('excuse', draft);
}

function setTimeZone(member: Member, rules: Rules, nowMs: number, timeZone: string): Decision {
  if (member.timeZone === timeZone) return duplicate();
  const moved = travel(member, rules, timeZone, nowMs);
  return moved ? record('time_zone', settledNow(moved, rules, nowMs)) : refuse('too_often');
}

function sorted(amounts: Amounts): [string, number][] {
  return Object.entries(amounts).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Adds amounts to a draft, unless that takes it past the limits on balances. */
function give(draft: Draft, entry: EntryKind, amounts: Amounts): Decision {
  const assetsBefore = draft.balances.size;
  for (const [asset, amount] of sorted(amounts)) draft.credit(asset, amount);
  const tooMany = draft.balances.size > Math.max(assetsBefore, limits.assetsPerUser);
  const tooMuch = Object.keys(amounts).some((asset) => (draft.balances.get(asset) ?? 0) > limits.balance);
  return tooMany || tooMuch ? refuse('at_limit') : record(entry, draft);
}

function open(member: Member, rules: Rules, nowMs: number, amounts: Amounts): Decision {
  const fresh = sorted(amounts).filter(([asset]) => !member.opened.includes(asset));
  if (fresh.length === 0) return duplicate();
  const draft = settledNow(member, rules, nowMs);
  draft.opened = [...member.opened, ...fresh.map(([asset]) => asset)];
  // Not a grant, which a subscriber would add to the very balance that this one came from.
  return give(draft, 'import', Object.fromEntries(fresh));
}

function spend(member: Member, rules: Rules, nowMs: number, cost: Amounts, goods: Amounts): Decision {
  const draft = settledNow(member, rules, nowMs);
  if (!draft.canAfford(cost)) return refuse('insufficient_balance');
  for (const [asset, amount] of sorted(cost)) draft.debit(asset, amount);
  return (goods[FREEZES] ?? 0) > draft.roomForFreezes ? refuse('at_limit') : give(draft, 'spend', goods);
}

/** An event has no rewards, freezes or ledger: it only notes the day. */
function track(member: Member, rules: Rules, day: EpochDay): Decision {
  if (member.timeline.markOn(day)) return { ...duplicate(), added: 0 };
  const draft = new Draft(member, rules.maxFreezes);
  draft.mark(day, 'checked');
  return { ...record(null, draft), added: 1 };
}

function importDays(member: Member, rules: Rules, days: ArrayLike<EpochDay>, marks?: readonly Mark[]): Decision {
  const draft = new Draft(member, rules.maxFreezes);
  let added = 0;
  for (let index = 0; index < days.length; index++) {
    const day = days[index] as EpochDay;
    const mark = marks?.[index] ?? 'checked';
    const present = draft.timeline.markOn(day);
    if (counts(present) || (present && !counts(mark))) continue;
    // An export shows the freezes that settling will spend. Marking their days here would leave them unspent.
    if (mark === 'frozen' && day > member.settled && member.balances.has(FREEZES)) continue;
    fill(draft, rules, day, mark);
    added++;
  }
  return added === 0
    ? { ...duplicate(), added }
    : { ...record(draft.changes.length > 0 ? 'import' : null, draft), added };
}

export function decide(stored: Member, command: Command, rules: Rules, nowMs: number): Decision {
  const member = afterClockChanges(stored, rules);
  switch (command.kind) {
    case 'check_in':
      return checkIn(member, rules, nowMs, command);
    case 'make_up':
      return makeUp(member, rules, nowMs, command.day);
    case 'revoke':
      return revoke(member, rules, nowMs, command.day);
    case 'excuse':
      return excuse(member, rules, nowMs, command.range);
    case 'time_zone':
      return setTimeZone(member, rules, nowMs, command.timeZone);
    case 'grant':
      return give(settledNow(member, rules, nowMs), 'grant', command.amounts);
    case 'opening':
      return open(member, rules, nowMs, command.amounts);
    case 'spend':
      return spend(member, rules, nowMs, command.cost, command.give);
    case 'track':
      return track(member, rules, command.day);
    case 'import':
      return importDays(member, rules, command.days, command.marks);
  }
}
