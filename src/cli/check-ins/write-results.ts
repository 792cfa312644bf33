// What a write did, in words.

import type { Amounts } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import type { Change, Debt, Refusal, Status, WriteResult } from '../../rules/results.js';
import { REVERSIBLE_KINDS } from '../../rules/reversals/reversible.js';
import { type Cell, counted, figure, paint, table } from '../output.js';

/** A command can have its own words for a reason, in `Wording.refusals`. */
const REFUSALS: Record<Refusal, string> = {
  too_late: "the instant is older than the program's lateHours",
  in_future: 'the instant is more than 5 minutes ahead',
  not_running: "the day is outside the program's starts and ends",
  make_up_off: 'the program has no makeUp rules',
  not_past: 'only a day before today can be made up',
  too_old: "the day is further back than the program's windowDays",
  before_first_day: "the day is before the user's first",
  monthly_limit: "this month's make-ups are used up",
  price_changed: 'the cost is above --max-cost',
  insufficient_balance: 'the balance does not cover the cost',
  not_marked: 'the day is not checked, made up or excused',
  too_often: "the user's date has jumped twice in 30 days",
  at_limit: 'the user cannot hold that much',
  sold_out: 'the pool has nothing left that this user can win',
  goal_not_met: 'in a program with a goal, a day counts once progress has reached it',
  erased: 'the user has been erased',
  blocked: 'the user is blocked',
  limit_reached: 'one user may not buy that many',
  no_such_entry: 'the user has no such entry in this program, or it has been dropped by age',
  not_reversible: 'only a grant, a spend, a task or a purchase can be reversed, and a paid draw only by its amounts',
  exceeds_entry: 'that is more than is left of the entry',
};

/** "10 points, 1 freezes" */
export function describeAmounts(amounts: Amounts): string {
  const parts = Object.entries(amounts).map(([asset, amount]) => `${figure(amount)} ${asset}`);
  return parts.join(', ') || 'nothing';
}

/** "+10 points (week), +1 phones (week, chest: phone), -1 makeUpCards" */
export function describeChanges(changes: readonly Change[]): string {
  const parts = changes.map(({ asset, amount, rule, pool, prize }) => {
    const origin = [rule, pool && `${pool}: ${prize}`].filter(Boolean).join(', ');
    return `${amount > 0 ? '+' : ''}${figure(amount)} ${asset}${origin && ` (${origin})`}`;
  });
  return parts.join(', ');
}

/** "10 points (week), 1 chest (week)" */
export function describeDebts(debts: readonly Debt[]): string {
  return debts.map(({ rule, asset, amount }) => `${figure(amount)} ${asset} (${rule ?? 'from any credit'})`).join(', ');
}

/** "15 of 20 XP" */
export function describeGoal({ amount, unit, done }: NonNullable<Status['goal']>): string {
  return `${figure(done)} of ${figure(amount)}${unit === null ? '' : ` ${printable(unit)}`}`;
}

/** "2 done, 2 paid, 1 left, until 2026-03-04" */
export function describeTask({ done, paid, left, until }: Status['tasks'][number]): string {
  const parts = [`${figure(done)} done`, `${figure(paid)} paid`, left !== null && `${figure(left)} left`];
  return [...parts, until && `until ${until}`].filter(Boolean).join(', ');
}

/** "silver; 651 more for gold" */
export function describeLevel({ id, next }: NonNullable<Status['level']>): string {
  return `${id ?? 'none'}${next ? `; ${figure(next.missing)} more for ${next.id}` : ''}`;
}

/** The first line of a write's answer, for each way in which it can end. */
export interface Wording {
  recorded: string;
  /** Goes on from "Dry run: this would". */
  would: string;
  duplicate?: string;
  refusals?: Partial<Record<Refusal, string>>;
  /** Which of several days was refused. */
  refusedDay?: string;
  /** The task whose counts are shown, also in a dry run. */
  task?: string;
}

function isAboutCost(reason: Refusal | undefined): boolean {
  return reason === 'insufficient_balance' || reason === 'price_changed';
}

function headline({ outcome, reason, replayed }: WriteResult, wording: Wording, dryRun: boolean): string {
  if (reason) {
    const where = wording.refusedDay && !isAboutCost(reason) ? ` for ${wording.refusedDay}` : '';
    return paint('red', `Refused${where} (${reason}): ${wording.refusals?.[reason] ?? REFUSALS[reason]}.`);
  }
  const recorded = dryRun && !replayed ? `Dry run: this would ${wording.would}` : wording.recorded;
  const text = printable(outcome === 'recorded' ? recorded : `${wording.duplicate}. Nothing changed`);
  if (replayed) return paint('yellow', `${text}. This is the first answer to that key, given again.`);
  return paint(outcome === 'recorded' ? 'green' : 'yellow', `${text}.`);
}

export function describeWrite(result: WriteResult, wording: Wording, dryRun = false): string {
  const { outcome, entry, rewards, status, reason, cost } = result;
  const entries = result.entries ?? (entry ? [entry] : []);
  const changes = entry ? entries.flatMap((one) => one.changes) : rewards;
  const firstLine = headline(result, wording, dryRun);
  if (reason && changes.length === 0 && !isAboutCost(reason)) return firstLine;

  // A write that is recorded shows its cost among its changes.
  const showsCost = isAboutCost(reason) || (outcome === 'recorded' && !entry);
  const task = status.tasks.find(({ id }) => id === (entry?.task ?? wording.task));
  const rows: Cell[][] = [
    ['Cost', showsCost && cost ? describeAmounts(cost) : null],
    [entry ? 'Changes' : 'Would pay', describeChanges(changes)],
    [`Task ${task?.id}`, task && describeTask(task)],
    ["Today's place", status.place && figure(status.place)],
    ["Today's goal", status.goal && describeGoal(status.goal)],
    ['Streak', counted(status.streak, 'day')],
    ['Balances', describeAmounts(status.balances)],
    ['Level', status.level && describeLevel(status.level)],
    ['Withheld', describeDebts(entries.flatMap(({ withheld = [] }) => withheld))],
    ['Repaid', entries.flatMap(({ repaid }) => (repaid ? describeAmounts(repaid) : [])).join(', ')],
    ['Overpaid', describeDebts(status.overpaid)],
    ['Entry', REVERSIBLE_KINDS.some((kind) => kind === entry?.kind) ? entry?.id : null],
  ];
  const filled = rows.filter(([, text]) => text);
  return `${firstLine}\n${table([], filled)}`;
}
