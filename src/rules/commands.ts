// Every write, as a pure function: state, command, rules and time in; the next state out.

import type { Amounts } from '../input/fields.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { FREEZES } from './assets.js';
import { type CheckInCommand, checkIn, type ProgressCommand, progress, setGoal } from './check-in.js';
import { type Decision, duplicate, record, refuse } from './decision.js';
import { Draft, withAmount } from './member/draft.js';
import { type Lot, type Member, todayOf } from './member/member.js';
import { type Arrival, mergeIn, mergeOut } from './member/merge.js';
import { holdingsOf } from './member/rebuild.js';
import type { Chance } from './pools/draw.js';
import type { Rules } from './program/compiled.js';
import type { PaidDays } from './revokes/paid-days.js';
import { takeBackDay } from './revokes/take-back.js';
import { pay } from './rewards/pay.js';
import { endExcuse, excuse } from './streaks/excuses.js';
import { fill, settledFor, settledNow } from './streaks/freezes.js';
import { makeUpObstacle, useMakeUp } from './streaks/make-ups.js';
import { counts, type Mark } from './streaks/marks.js';
import { travel, underRules } from './streaks/travel.js';
import { charge, type Gift, grant, openBalances, restore, spend } from './wallets/balance-commands.js';
import { repayDebts, updateLots } from './wallets/lots.js';

export type Command =
  | CheckInCommand
  | ProgressCommand
  | { kind: 'set_goal'; amount: number | null }
  | { kind: 'make_up'; day: EpochDay; maxCost?: Amounts }
  | { kind: 'revoke'; day: EpochDay }
  | { kind: 'excuse'; range: DayRange }
  | { kind: 'end_excuse' }
  | { kind: 'time_zone'; timeZone: string }
  | ({ kind: 'grant' } & Gift)
  | ({ kind: 'opening' } & Gift)
  /** Only writes what has expired, which every other write does first. */
  | { kind: 'expire' }
  | { kind: 'restore'; lots: readonly Lot[] }
  | { kind: 'spend'; cost: Amounts; give: Amounts }
  /** The two halves of a merge. */
  | { kind: 'merge_out' }
  | ({ kind: 'merge_in' } & Arrival)
  /** A use of an event. */
  | { kind: 'track'; day: EpochDay }
  /** Days oldest first. Without `marks`, each is `checked`. */
  | { kind: 'import'; days: ArrayLike<EpochDay>; marks?: readonly Mark[] };

/** What a write needs from outside the member and the rules. */
export interface Outside {
  /** Null in a dry run, which leaves pools unopened. */
  chance: Chance | null;
  /** For a revoke: how the user's days were paid. */
  paid?: PaidDays;
}

function makeUp(
  member: Member,
  rules: Rules,
  nowMs: number,
  { day, maxCost }: { day: EpochDay; maxCost?: Amounts },
  chance: Chance | null,
): Decision {
  const today = todayOf(member, rules, nowMs).day;
  const draft = settledFor(member, rules, today);
  const obstacle = makeUpObstacle(draft, rules, day, today, maxCost);
  if (obstacle === 'duplicate') return duplicate(day);
  if (obstacle && obstacle !== 'insufficient_balance') return refuse(obstacle, day);

  charge(draft, rules.makeUp?.cost ?? {});
  useMakeUp(draft, today);
  const before = draft.timeline;
  fill(draft, rules, day, 'made_up');
  pay(draft, rules, { before, after: draft.timeline, day }, obstacle ? null : chance);
  if (obstacle) return { ...refuse(obstacle, day), changes: draft.changes };
  updateLots(draft, rules, nowMs);
  return record('make_up', draft, day);
}

function revoke(member: Member, rules: Rules, nowMs: number, day: EpochDay, { paid }: Outside): Decision {
  const draft = settledNow(member, rules, nowMs);
  const before = draft.timeline;
  const mark = before.markOn(day);
  if (mark === null || mark === 'frozen') return refuse('not_marked', day);
  draft.mark(day, null);
  if (draft.progress.has(day)) draft.progress = withAmount(draft.progress, day, 0);
  const payment = paid?.paymentOf(day, mark === 'excused');
  if (paid && payment) takeBackDay(draft, paid, payment, { before, after: draft.timeline, day });
  return record('revoke', draft, day);
}

function setTimeZone(member: Member, rules: Rules, nowMs: number, timeZone: string): Decision {
  if (member.timeZone === timeZone) return duplicate();
  const moved = travel(member, rules, timeZone, nowMs);
  return moved ? record('time_zone', settledNow(moved, rules, nowMs)) : refuse('too_often');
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

/** What has expired must have been taken from the member already. */
export function decide(stored: Member, command: Command, rules: Rules, nowMs: number, outside: Outside): Decision {
  const decision = follow(underRules(stored, rules), command, rules, nowMs, outside);
  const { next } = decision;
  if (!next || !decision.entry) return decision;
  let { changes, details } = decision;
  // Last, so that what a write credits is paid, boosted and shown in full.
  if (next.debts.size > 0 && next instanceof Draft) {
    repayDebts(next);
    ({ changes, details } = next);
  }
  if (next.timeZone !== stored.timeZone && next.timeZone !== null) details = { ...details, zone: next.timeZone };
  if (command.kind === 'revoke' || command.kind === 'merge_in') details = { ...details, after: holdingsOf(next) };
  return changes === decision.changes && details === decision.details ? decision : { ...decision, changes, details };
}

function follow(member: Member, command: Command, rules: Rules, nowMs: number, outside: Outside): Decision {
  const { chance } = outside;
  switch (command.kind) {
    case 'check_in':
      return checkIn(member, rules, nowMs, command, chance);
    case 'progress':
      return progress(member, rules, nowMs, command, chance);
    case 'set_goal':
      return setGoal(member, rules, nowMs, command.amount, chance);
    case 'make_up':
      return makeUp(member, rules, nowMs, command, chance);
    case 'revoke':
      return revoke(member, rules, nowMs, command.day, outside);
    case 'excuse':
      return excuse(member, rules, nowMs, command.range, chance);
    case 'end_excuse':
      return endExcuse(member, rules, nowMs, chance);
    case 'time_zone':
      return setTimeZone(member, rules, nowMs, command.timeZone);
    case 'grant':
      return grant(member, rules, nowMs, command, chance);
    case 'opening':
      return openBalances(member, rules, nowMs, command);
    case 'spend':
      return spend(member, rules, nowMs, command, chance);
    case 'expire':
      return { ...duplicate(), added: 0 };
    case 'restore':
      return restore(member, rules, command.lots);
    case 'merge_out':
      return mergeOut(member, rules, nowMs);
    case 'merge_in':
      return mergeIn(member, rules, nowMs, command, chance);
    case 'track':
      return track(member, rules, command.day);
    case 'import':
      return importDays(member, rules, command.days, command.marks);
  }
}
