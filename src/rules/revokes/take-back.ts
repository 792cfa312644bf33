// Taking back what was paid, for a revoke or a merge. It follows the ledger, so that a check-in and its revoke cancel out
// whatever became of the rules in between.

import { addAmounts, sum } from '../../plumbing/collections.js';
import { type EpochDay, NO_START, plus } from '../../time/days.js';
import type { AmountBoard } from '../boards/board-rule.js';
import { lowered } from '../boards/scores.js';
import type { StoredCredit, Unearned } from '../entry-details.js';
import type { Draft, Origin } from '../member/draft.js';
import { NONE } from '../member/member.js';
import type { EarnedAt } from '../payment-details.js';
import { uncountDraw } from '../pools/guarantee.js';
import { type Difference, differencesOf, type HistoryChange } from '../rewards/differences.js';
import { counts } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import { takeFromLots } from '../wallets/lots.js';
import type { Portion } from './credits.js';
import { adjustmentIn, drawsIn, earnedIn, paidIn, partsOf } from './day-payment.js';
import { laterLosses } from './later-losses.js';
import { lastDayIn } from './ledger-summary.js';
import type { DayPayment, PaidDays } from './paid-days.js';

/** The user who was paid. In a merge that is the guest, although it is the account that gives the payments back. */
interface Payee {
  paid: PaidDays;
  history: Timeline;
  /** The program's present boards. The draft's `scores` are this user's. */
  boards: readonly AmountBoard[];
  isRevoke?: true;
  /** In a merge, the part of the draft's `overpaid` that is the account's own. */
  othersOverpaid: ReadonlyMap<string, number>;
  /** By asset: how much of what the balance lacks becomes a debt that any credit repays. The rest is overpaid by its rule. */
  mostOwed(asset: string): number;
}

function totalOf(portions: readonly Portion[]): number {
  return sum(portions.map(({ amount }) => amount));
}

/** For days whose credits the ledger no longer tells. It assumes that each day was checked in on time, and paid then. */
function likelyCredits(history: Timeline, { day, rules }: DayPayment, { rule, asset, amount }: Difference): Portion[] {
  const portions: Portion[] = [];
  for (let next = day; next <= (history.lastDay ?? day) && totalOf(portions) < amount; next = plus(next, 1)) {
    if (!counts(history.markOn(next))) continue;
    const after = history.within({ from: NO_START, to: next });
    const earned = differencesOf(rules, { before: after.with(next, null), after, day: next });
    const paid = earned.find((one) => one.rule === rule && one.asset === asset)?.amount ?? 0;
    const lastDay = rules.expiry.get(asset)?.(next) ?? null;
    if (paid > 0) portions.push({ lastDay, amount: Math.min(paid, amount - totalOf(portions)) });
  }
  return portions;
}

export class TakeBack {
  /** The credits that have been undone. */
  readonly reclaimed: StoredCredit[] = [];
  /** The same for the boards. */
  readonly unearned: Unearned[] = [];
  readonly #draft: Draft;
  readonly #payee: Payee;
  /** What this write has undone so far, by rule and asset. */
  readonly #undone = new Map<string, number>();
  /** The debts that it has added so far, by asset. */
  readonly #owed = new Map<string, number>();

  constructor(draft: Draft, payee: Payee) {
    this.#draft = draft;
    this.#payee = payee;
  }

  /** Undoes an amount that a rule or a boost earned by a day. */
  undo(payment: DayPayment, earned: Difference): void {
    const { rule, asset } = earned;
    const key = `${rule} ${asset}`;
    const { withheld, received } = partsOf(payment, earned);
    this.#draft.addOverpaid(rule, asset, withheld);
    this.#lowerScores(asset, withheld, payment.entry ?? {});

    // Never take more than the rule has paid in all. What it has overpaid will be withheld later, so that part is not taken
    // here as well, unless the day's own entry paid it.
    const paidInAll = this.#payee.paid.summary.paidBy(rule, asset) - (this.#undone.get(key) ?? 0);
    const claimed = this.#draft.overpaidBy(rule, asset) - (this.#payee.othersOverpaid.get(key) ?? 0);
    const unclaimed = Math.max(paidInAll - claimed, Math.min(paidIn(payment, rule, asset), paidInAll));
    const due = Math.min(received, unclaimed);
    if (due <= 0) return;
    if (payment.rules.pools.has(asset)) this.#undoDraws(payment, rule, asset, due);
    else {
      addAmounts(this.#undone, [[key, due]]);
      this.#take(payment, asset, this.#portionsOf(payment, { rule, asset, amount: due }), { rule });
      this.#unearn(payment, { rule, asset, amount: due });
    }
  }

  /** Lowers the periods that earned an amount: that of the day's own entry, and then those of the days that lose by it. */
  #unearn({ day, rules }: DayPayment, lost: Difference): void {
    const { paid, history, boards, isRevoke } = this.#payee;
    const key = `${lost.rule} ${lost.asset}`;
    const isRanked = isRevoke && boards.some(({ asset }) => asset === lost.asset);
    let left = lost.amount;
    const take = (from: EpochDay, most: number, onlyOwn: boolean): void => {
      const amount = Math.min(most, left);
      if (amount <= 0) return;
      if (isRanked) this.unearned.push([key, from, amount, onlyOwn]);
      for (const earning of paid.summary.earnings.take(key, from, amount, onlyOwn)) {
        this.#lowerScores(lost.asset, earning.amount, earning);
        left -= earning.amount;
      }
    };
    take(day, left, true);
    if (isRanked && left > 0)
      for (const [later, amount] of laterLosses(history, rules, day, lost)) take(later, amount, true);
    if (day > paid.summary.untrackedThrough) take(day, left, false);
  }

  #lowerScores(asset: string, amount: number, earned: EarnedAt): void {
    this.#draft.scores = lowered(this.#draft.scores, this.#payee.boards, asset, amount, earned);
  }

  /** Takes back the prizes of the day's own draws, the latest first. Draws that were made on other days become overpaid. */
  #undoDraws(payment: DayPayment, rule: string, pool: string, draws: number): void {
    const own = drawsIn(payment, rule, pool).slice(-draws);
    for (const draw of own) {
      const { prize, gave } = draw;
      uncountDraw(this.#draft, draw);
      for (const [asset, amount, withheld = 0] of gave) {
        this.#draft.addOverpaid(rule, asset, withheld);
        this.#take(payment, asset, [{ lastDay: lastDayIn(payment.entry, asset), amount }], { rule, pool, prize });
        this.#lowerScores(asset, amount + withheld, payment.entry ?? {});
      }
    }
    if (own.length > 0) this.#draft.note('undone', { rule, asset: pool, amount: own.length });
    addAmounts(this.#undone, [[`${rule} ${pool}`, own.length]]);
    this.#draft.addOverpaid(rule, pool, draws - own.length);
  }

  /** Which of the rule's credits are undone: the day's own, and then those of later days, which it helped to earn. */
  #portionsOf(payment: DayPayment, due: Difference): Portion[] {
    const [{ day, entry, rules }, { rule, asset, amount }, { paid, history }] = [payment, due, this.#payee];
    const { credits, untrackedThrough } = paid.summary;
    const key = `${rule} ${asset}`;
    const lastDay = entry ? lastDayIn(entry, asset) : (rules.expiry.get(asset)?.(day) ?? null);
    const portions = credits.take(key, day, Math.min(amount, paidIn(payment, rule, asset)), lastDay);
    const rest = amount - totalOf(portions);
    if (day > untrackedThrough) portions.push(...credits.take(key, day, rest));
    for (const portion of portions) this.reclaimed.push([key, day, portion.lastDay, portion.amount]);
    if (day <= untrackedThrough && rules.expiry.has(asset))
      portions.push(...likelyCredits(history, payment, { rule, asset, amount: rest }));
    return [...portions, { lastDay, amount: amount - totalOf(portions) }];
  }

  /** What has expired unspent is gone already. The rest comes from the balance, and what that lacks is owed. */
  #take(payment: DayPayment, asset: string, portions: Portion[], origin: Origin & { rule: string }): void {
    const rule = origin.pool === undefined ? origin.rule : undefined;
    let lacking = 0;
    for (const { lastDay, amount } of portions) {
      const forgiven = lastDay === null ? 0 : this.#payee.paid.forgive({ asset, amount, lastDay }, payment.entry);
      if (lastDay !== null && forgiven > 0) this.#draft.note('forgiven', { asset, amount: forgiven, lastDay, rule });
      lacking += takeFromLots(this.#draft, asset, amount - forgiven, lastDay, origin);
    }
    const owed = Math.min(lacking, this.#payee.mostOwed(asset) - (this.#owed.get(asset) ?? 0));
    addAmounts(this.#owed, [[asset, owed]]);
    this.#draft.addDebt(asset, owed);
    if (rule !== undefined && owed > 0) this.#draft.note('owed', { rule, asset, amount: owed });
    this.#draft.addOverpaid(origin.rule, asset, lacking - owed);
  }
}

/** Takes back what a day was paid. `change` is the clearing of that day. */
export function takeBackDay(
  draft: Draft,
  boards: readonly AmountBoard[],
  paid: PaidDays,
  payment: DayPayment,
  change: HistoryChange,
): void {
  // If the day's rewards repaid a debt, that debt comes back.
  const repaid = new Map(payment.entry?.details?.repaid);
  const mostOwed = (asset: string): number => repaid.get(asset) ?? 0;
  const taking = new TakeBack(draft, {
    paid,
    history: change.before,
    boards,
    isRevoke: true,
    othersOverpaid: NONE,
    mostOwed,
  });
  const differences = differencesOf(payment.rules, change);
  for (const { rule, asset, amount } of differences)
    if (amount < 0) taking.undo(payment, { rule, asset, amount: -amount });
  // The history can earn more without the day. A revoke never pays that, but it cancels what the day's entry noted as
  // overpaid. This must come second: a prize of the day may have paid that off, and undoing the prize has just restored it.
  for (const { rule, asset, amount } of differences)
    if (amount > 0) draft.withhold(rule, asset, Math.min(amount, adjustmentIn(payment, rule, asset).overpaid ?? 0));
  for (const { id: rule } of payment.rules.boosts)
    for (const [asset, amount] of earnedIn(payment, rule)) taking.undo(payment, { rule, asset, amount });
  for (const credit of taking.reclaimed) draft.note('reclaimed', credit);
  for (const earning of taking.unearned) draft.note('unearned', earning);
}
