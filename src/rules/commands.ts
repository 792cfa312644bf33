// Every write is a command, and its rule is a pure function of the member, the program's rules and the time. To add one,
// name it in `Command` and give it a row in `DEFINITIONS`.

import type { Amounts } from '../input/fields.js';
import type { DayRange, EpochDay } from '../time/days.js';
import { FREEZES } from './assets.js';
import { hasScoring, scored } from './boards/scored.js';
import { withoutPlaceOn } from './boards/scores.js';
import { takeBackProgress } from './boards/sent-progress.js';
import { type CheckInCommand, checkIn, type ProgressCommand, progress, setGoal } from './check-in.js';
import { type Decision, duplicate, type Fetched, need, type Outside, record, refuse } from './decision.js';
import { buy, type Purchase } from './items/buy.js';
import { Draft, withAmount } from './member/draft.js';
import type { Lot, Member } from './member/member.js';
import { mergeIn, mergeOut } from './member/merge.js';
import { notesForRepair } from './member/rebuild.js';
import type { Chance } from './pools/draw.js';
import type { Rules } from './program/compiled.js';
import { bookedDayAt } from './program/source.js';
import { reverse } from './reversals/reverse.js';
import type { Reversal } from './reversals/reversible.js';
import { takeBackDay } from './revokes/take-back.js';
import { endExcuse, excuse } from './streaks/excuses.js';
import { fill, settledNow } from './streaks/freezes.js';
import { makeUp, makeUpDays } from './streaks/make-up-commands.js';
import { counts, type Mark } from './streaks/marks.js';
import { travel, underRules } from './streaks/travel.js';
import { completeTask } from './tasks/complete-task.js';
import {
  type Gift,
  grant,
  type OpeningPart,
  openBalances,
  openInParts,
  restore,
  spend,
} from './wallets/balance-commands.js';
import { repayDebts } from './wallets/lots.js';

/** A receipt stores a hash of the command's JSON, so an existing command must keep its fields and their order. */
export type Command =
  | CheckInCommand
  | ProgressCommand
  | { kind: 'set_goal'; amount: number | null }
  | { kind: 'make_up'; day: EpochDay; maxCost?: Amounts }
  /** Days oldest first. */
  | { kind: 'make_up_days'; days: readonly EpochDay[]; maxCost?: Amounts }
  | { kind: 'revoke'; day: EpochDay }
  | { kind: 'excuse'; range: DayRange }
  | { kind: 'end_excuse' }
  | { kind: 'time_zone'; timeZone: string }
  | ({ kind: 'grant' } & Gift)
  | ({ kind: 'opening' } & Gift)
  | { kind: 'opening_in_parts'; asset: string; parts: readonly OpeningPart[] }
  /** Only writes what has expired, which every other write does first. */
  | { kind: 'expire' }
  /** Gives back what expired before its time. */
  | { kind: 'restore'; lots: readonly Lot[] }
  | { kind: 'spend'; cost: Amounts; give: Amounts; evenIfBlocked?: true }
  | { kind: 'task'; task: string; times: number }
  | ({ kind: 'buy' } & Purchase)
  | ({ kind: 'reverse' } & Reversal)
  /** The two halves of a merge. */
  | { kind: 'merge_out' }
  | { kind: 'merge_in'; guest: Member }
  /** A use of an event. */
  | { kind: 'track'; day: EpochDay }
  /** Days oldest first. Without `marks`, each is `checked`. */
  | { kind: 'import'; days: ArrayLike<EpochDay>; marks?: readonly Mark[] };

/** All that the write path knows of one kind of command. */
interface Definition<Own> {
  rule(member: Member, rules: Rules, nowMs: number, command: Own, chance: Chance | null, fetched: Outside): Decision;
  /**
   * How long its idempotency key is kept. A write that moves money on the caller's word alone needs `for_good`, since
   * nothing else stops a late retry from paying again. Its entry then shows the key, and its route has `needsIdempotencyKey`.
   */
  key: 'expires' | 'for_good';
  /**
   * The assets that the caller names to be credited, if any. The write path refuses a name that another program of the same
   * wallet uses for a pool, because the user would get a useless balance in place of a draw.
   */
  gives?(command: Own): Amounts;
  /** The `cost` that its result shows, unless its rule gives one. */
  cost?(rules: Rules): Amounts | undefined;
  /**
   * A repair rebuilds a member from the changes in their entries. Set this for a write that does more than those show, such
   * as taking from a chosen lot or leaving a debt. Its entry then also notes the lots, debts, counts and memos that it left.
   */
  notesHoldings?: true;
  /** Its entry goes only to the subscribers that name the entry's kind. */
  isSentOnlyOnRequest?: true;
  /** It brings something from an older system that has no day, so any erasure of its user is taken to have come after it. */
  isNotForErased?: true;
  /** It can make several entries, and its result lists them. */
  listsEntries?: true;
  /** It can sell an item or return one, and so writes to the stock that all users share. */
  movesItems?: 'sells' | 'returns';
  /** Its rule is told the `position` at which its entry will be filed. */
  needsPosition?: true;
  /** What it adds to the boards of progress, with or without an entry. */
  progress?(command: Own): number;
  /** Its rule reads what the user's earlier writes have stored, so it cannot follow one of them in a transaction. */
  goesFirst?: true;
}

function revoke(member: Member, rules: Rules, nowMs: number, day: EpochDay, { paid }: Fetched): Decision {
  const draft = settledNow(member, rules, nowMs);
  const before = draft.timeline;
  const mark = before.markOn(day);
  if (mark === null || mark === 'frozen') return refuse('not_marked', day);
  if (!paid) return need('paid');
  draft.mark(day, null);
  if (draft.progress.has(day)) draft.progress = withAmount(draft.progress, day, 0);
  takeBackProgress(draft, rules.boards, day, bookedDayAt({ rules }, nowMs));
  draft.scores = withoutPlaceOn(draft.scores, day);
  const payment = paid.paymentOf(day, mark === 'excused');
  if (payment) takeBackDay(draft, rules.boards, paid, payment, { before, after: draft.timeline, day });
  return record('revoke', draft, day);
}

function setTimeZone(member: Member, rules: Rules, nowMs: number, { timeZone }: { timeZone: string }): Decision {
  if (member.timeZone === timeZone) return duplicate();
  const moved = travel(member, rules, timeZone, nowMs);
  return moved ? record('time_zone', settledNow(moved, rules, nowMs)) : refuse('too_often');
}

/** An event has no rewards, freezes or ledger: it only notes the day. */
function track(member: Member, rules: Rules, day: EpochDay): Decision {
  if (member.timeline.markOn(day)) return duplicate();
  const draft = new Draft(member, rules.maxFreezes);
  draft.mark(day, 'checked');
  return record(null, draft);
}

function importDays(member: Member, rules: Rules, days: ArrayLike<EpochDay>, marks?: readonly Mark[]): Decision {
  const draft = new Draft(member, rules.maxFreezes);
  let added = 0;
  for (let index = 0; index < days.length; index++) {
    const day = days[index] as EpochDay;
    const mark = marks?.[index] ?? 'checked';
    const present = draft.timeline.markOn(day);
    if (counts(present) || (present && !counts(mark))) continue;
    // An export also shows as frozen the days whose freezes are still to be spent. To mark those here would make them free.
    if (mark === 'frozen' && day > member.settled && member.balances.has(FREEZES)) continue;
    fill(draft, rules, day, mark);
    added++;
  }
  return added === 0 ? duplicate() : { ...record(draft.changes.length > 0 ? 'import' : null, draft), added };
}

const DEFINITIONS: { [Own in Command as Own['kind']]: Definition<Own> } = {
  check_in: { rule: checkIn, key: 'expires' },
  progress: { rule: progress, key: 'expires', progress: ({ amount }) => amount },
  set_goal: {
    rule: (member, rules, nowMs, { amount }, chance) => setGoal(member, rules, nowMs, amount, chance),
    key: 'expires',
  },
  make_up: { rule: makeUp, key: 'expires', cost: (rules) => rules.makeUp?.cost },
  make_up_days: { rule: makeUpDays, key: 'for_good', listsEntries: true },
  revoke: {
    rule: (member, rules, nowMs, { day }, _chance, fetched) => revoke(member, rules, nowMs, day, fetched),
    key: 'expires',
    notesHoldings: true,
  },
  excuse: {
    rule: (member, rules, nowMs, { range }, chance) => excuse(member, rules, nowMs, range, chance),
    key: 'expires',
  },
  end_excuse: { rule: (member, rules, nowMs, _, chance) => endExcuse(member, rules, nowMs, chance), key: 'expires' },
  time_zone: { rule: setTimeZone, key: 'expires' },
  grant: { rule: grant, key: 'for_good', gives: ({ amounts }) => amounts },
  // A subscriber that mirrors balances would add an opening balance to the very one that it came from.
  opening: {
    rule: openBalances,
    key: 'expires',
    gives: ({ amounts }) => amounts,
    isSentOnlyOnRequest: true,
    isNotForErased: true,
  },
  opening_in_parts: {
    rule: openInParts,
    key: 'expires',
    gives: ({ asset }) => ({ [asset]: 1 }),
    isSentOnlyOnRequest: true,
    isNotForErased: true,
  },
  spend: { rule: spend, key: 'for_good', gives: ({ give }) => give },
  task: { rule: completeTask, key: 'for_good', needsPosition: true },
  buy: { rule: buy, key: 'for_good', movesItems: 'sells' },
  reverse: {
    rule: (member, rules, nowMs, reversal, _chance, fetched) => reverse(member, rules, nowMs, reversal, fetched),
    key: 'for_good',
    notesHoldings: true,
    movesItems: 'returns',
    goesFirst: true,
  },
  expire: { rule: () => duplicate(), key: 'expires' },
  restore: { rule: (member, rules, _nowMs, { lots }) => restore(member, rules, lots), key: 'expires' },
  merge_out: { rule: mergeOut, key: 'expires' },
  merge_in: {
    // A merge that keeps the guest's balances provides how the guest's days were paid.
    rule: (member, rules, nowMs, { guest }, chance, { paid = null, merged }) =>
      mergeIn(member, rules, nowMs, { guest, paid, memos: merged }, chance),
    key: 'expires',
    notesHoldings: true,
  },
  track: { rule: (member, rules, _nowMs, { day }) => track(member, rules, day), key: 'expires' },
  import: { rule: (member, rules, _nowMs, { days, marks }) => importDays(member, rules, days, marks), key: 'expires' },
};

export function definitionOf({ kind }: Command): Definition<Command> {
  return DEFINITIONS[kind];
}

/** Runs a command's rule, and then what holds for every write. What has expired must have been taken from the member. */
export function decide(member: Member, command: Command, rules: Rules, nowMs: number, outside: Outside): Decision {
  const { rule, notesHoldings, progress: progressIn } = definitionOf(command);
  const decision = rule(underRules(member, rules), rules, nowMs, command, outside.chance, outside);
  let { next } = decision;
  if (!next) return decision;
  if (hasScoring(next, rules) && (decision.entry || progressIn)) {
    next = scored(decision, next, rules, nowMs, progressIn?.(command) ?? 0);
    decision.next = next;
  }
  if (!decision.entry) return decision;
  let { changes, details } = decision;
  // Debts are repaid last, so that what the write credits is paid, boosted and shown in full.
  if (next.debts.size > 0 && next instanceof Draft) {
    repayDebts(next);
    ({ changes, details } = next);
  }
  if (next.timeZone !== member.timeZone && next.timeZone !== null) details = { ...details, zone: next.timeZone };
  if (notesHoldings) details = { ...details, ...notesForRepair(next, decision.memos) };
  return changes === decision.changes && details === decision.details ? decision : { ...decision, changes, details };
}
