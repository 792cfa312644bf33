// A revoke takes back what was paid, so a check-in and its revoke cancel out whatever became of the rules in between.
import { sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { Adjustment, Draw } from '../entry-details.js';
import type { Draft, Origin } from '../member/draft.js';
import type { Rules } from '../program/compiled.js';
import { type Difference, differencesOf, type Step } from '../rewards/differences.js';
import type { PastEntry } from './ledger-summary.js';

/** What the ledger says of how a day was paid. */
export interface DayPayment {
  /** The version of the rules that paid it. */
  rules: Rules;
  /** Null if it has been dropped by age. */
  entry: PastEntry | null;
  /** What a rule has paid the user of an asset in all, less what was taken back. */
  paidBy(rule: string, asset: string): number;
  /** How many of the entry's draws from a pool are undone already. Those are its latest. */
  drawsUndone(rule: string, pool: string): number;
  /** How much of an asset expired unspent on a last day since the day was paid, and has not been let off by another revoke. */
  expiredUnspent(asset: string, lastDay: EpochDay): number;
}

/** The last day that the day's credit of an asset was given, or null if it had none. */
export function lastDayOfCredit({ rules, entry }: DayPayment, day: EpochDay, asset: string): EpochDay | null {
  if (!entry) return rules.expiry.get(asset)?.(day) ?? null;
  return entry.details?.lastDays?.find(([credited]) => credited === asset)?.[1] ?? null;
}

class TakeBack {
  readonly #draft: Draft;
  readonly #payment: DayPayment;
  readonly #day: EpochDay;

  constructor(draft: Draft, payment: DayPayment, day: EpochDay) {
    this.#draft = draft;
    this.#payment = payment;
    this.#day = day;
  }

  /** Where the history earns more without the day. A revoke never pays, but it cancels the debt that the day made. */
  cancelDebt({ rule, asset, amount }: Difference): void {
    this.#draft.withhold(rule, asset, Math.min(amount, this.#adjustmentOf(rule, asset).overpaid ?? 0));
  }

  /** Undoes `amount` of what a rule or a boost earned. */
  undo(rule: string, asset: string, amount: number): void {
    const { withheld = 0, cut = 0 } = this.#adjustmentOf(rule, asset);
    const received = Math.max(0, amount - cut);
    const owedAgain = Math.min(withheld, received);
    this.#draft.addOverpaid(rule, asset, owedAgain);

    // A debt is a claim on what was paid too, so the same points are never charged twice.
    const paidInAll = this.#payment.paidBy(rule, asset);
    const unclaimed = Math.max(
      paidInAll - this.#draft.overpaidBy(rule, asset),
      Math.min(this.#paidByEntry(rule, asset), paidInAll),
    );
    const due = Math.min(received - owedAgain, unclaimed);
    if (due <= 0) return;
    if (this.#payment.rules.pools.has(asset)) this.#undoDraws(rule, asset, due);
    else this.#take(asset, due, { rule });
  }

  /** All that a boost earned in the day's entry, by asset. */
  earnedBy(boost: string): [asset: string, amount: number][] {
    const { changes = [], details } = this.#payment.entry ?? {};
    const named = [
      ...changes.filter(({ pool }) => pool === undefined),
      ...(details?.adjustments ?? []),
      ...(details?.draws ?? []).map(({ rule, pool }) => ({ rule, asset: pool })),
    ];
    return [...new Set(named.filter(({ rule }) => rule === boost).map(({ asset }) => asset))].sort().map((asset) => {
      const { withheld = 0, cut = 0 } = this.#adjustmentOf(boost, asset);
      return [asset, this.#paidByEntry(boost, asset) + withheld + cut];
    });
  }

  #adjustmentOf(rule: string, asset: string): Partial<Adjustment> {
    return this.#payment.entry?.details?.adjustments?.find((one) => one.rule === rule && one.asset === asset) ?? {};
  }

  #drawsOf(rule: string, pool: string): Draw[] {
    const draws = this.#payment.entry?.details?.draws?.filter((draw) => draw.rule === rule && draw.pool === pool) ?? [];
    return draws.slice(0, draws.length - this.#payment.drawsUndone(rule, pool));
  }

  #paidByEntry(rule: string, asset: string): number {
    const changes =
      this.#payment.entry?.changes.filter(
        (one) => one.rule === rule && one.asset === asset && one.pool === undefined,
      ) ?? [];
    return sum(changes.map(({ amount }) => amount)) + this.#drawsOf(rule, asset).length;
  }

  /** The entry's own prizes go back, the latest first. Draws that other days made become a debt. */
  #undoDraws(rule: string, pool: string, draws: number): void {
    const own = this.#drawsOf(rule, pool).slice(-draws);
    for (const { prize, gave } of own) {
      for (const [asset, amount, withheld = 0] of gave) {
        this.#draft.addOverpaid(rule, asset, withheld);
        this.#take(asset, amount, { rule, pool, prize });
      }
    }
    if (own.length > 0) this.#draft.note('undone', { rule, asset: pool, amount: own.length });
    this.#draft.addOverpaid(rule, pool, draws - own.length);
  }

  /** What has expired unspent is gone already. What the balance lacks becomes a debt. */
  #take(asset: string, amount: number, origin: Origin & { rule: string }): void {
    const lastDay = lastDayOfCredit(this.#payment, this.#day, asset);
    const forgiven = lastDay === null ? 0 : Math.min(amount, this.#stillToForgive(asset, lastDay));
    if (lastDay !== null && forgiven > 0)
      this.#draft.note('forgiven', {
        asset,
        amount: forgiven,
        lastDay,
        rule: origin.pool === undefined ? origin.rule : undefined,
      });
    this.#draft.addOverpaid(origin.rule, asset, this.#draft.debit(asset, amount - forgiven, origin));
  }

  #stillToForgive(asset: string, lastDay: EpochDay): number {
    const already = this.#draft.details?.forgiven?.filter((lot) => lot.asset === asset) ?? [];
    return Math.max(0, this.#payment.expiredUnspent(asset, lastDay) - sum(already.map(({ amount }) => amount)));
  }
}

/** `step` is the clearing of the day. */
export function takeBack(draft: Draft, payment: DayPayment, step: Step & { day: EpochDay }): void {
  const taking = new TakeBack(draft, payment, step.day);
  const differences = differencesOf(payment.rules, step);
  for (const { rule, asset, amount } of differences) if (amount < 0) taking.undo(rule, asset, -amount);
  // Afterwards, because a debt that one of the day's prizes paid off is owed again only now.
  for (const difference of differences) if (difference.amount > 0) taking.cancelDebt(difference);
  for (const { id } of payment.rules.boosts)
    for (const [asset, amount] of taking.earnedBy(id)) taking.undo(id, asset, amount);
}
