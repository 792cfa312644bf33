// Taking back what was paid, for a revoke or a merge. It follows the ledger, so that a check-in and its revoke cancel out
// whatever became of the rules in between.
import { addAmounts, sum } from '../../plumbing/collections.js';
import type { Adjustment, Draw } from '../entry-details.js';
import type { Draft, Origin } from '../member/draft.js';
import { NONE } from '../member/member.js';
import { type Difference, differencesOf, type Step } from '../rewards/differences.js';
import { takeFromLots } from '../wallets/lots.js';
import type { Portion } from './credits.js';
import { lastDayIn } from './ledger-summary.js';
import type { DayPayment, PaidDays } from './paid-days.js';

function adjustmentIn({ entry }: DayPayment, rule: string, asset: string): Partial<Adjustment> {
  return entry?.details?.adjustments?.find((one) => one.rule === rule && one.asset === asset) ?? {};
}

function drawsIn(payment: DayPayment, rule: string, pool: string): Draw[] {
  const draws = payment.entry?.details?.draws?.filter((draw) => draw.rule === rule && draw.pool === pool) ?? [];
  return draws.length === 0 ? draws : draws.slice(0, draws.length - payment.drawsUndone(rule, pool));
}

/** What a rule or a boost paid in the day's own entry. A draw counts as one of its pool. */
export function paidIn(payment: DayPayment, rule: string, asset: string): number {
  const changes = payment.entry?.changes.filter((one) => one.rule === rule && one.asset === asset && !one.pool) ?? [];
  return sum(changes.map(({ amount }) => amount)) + drawsIn(payment, rule, asset).length;
}

/** All that a boost earned in the day's entry, by asset. */
export function earnedIn(payment: DayPayment, boost: string): [asset: string, amount: number][] {
  const { changes = [], details } = payment.entry ?? {};
  const named = [
    ...changes.filter(({ pool }) => pool === undefined),
    ...(details?.adjustments ?? []),
    ...(details?.draws ?? []).map(({ rule, pool }) => ({ rule, asset: pool })),
  ];
  return [...new Set(named.filter(({ rule }) => rule === boost).map(({ asset }) => asset))].sort().map((asset) => {
    const { withheld = 0, cut = 0 } = adjustmentIn(payment, boost, asset);
    return [asset, paidIn(payment, boost, asset) + withheld + cut];
  });
}

export class TakeBack {
  readonly #draft: Draft;
  readonly #paid: PaidDays;
  readonly #accountOverpaid: ReadonlyMap<string, number> | undefined;
  /** What this write has done so far: undone, by rule and asset; and owed, by asset. */
  readonly #undone = new Map<string, number>();
  readonly #owed = new Map<string, number>();

  /** In a merge, `paid` is the guest's, and `accountOverpaid` is the part of the draft's `overpaid` that is not. */
  constructor(draft: Draft, paid: PaidDays, accountOverpaid?: ReadonlyMap<string, number>) {
    this.#draft = draft;
    this.#paid = paid;
    this.#accountOverpaid = accountOverpaid;
  }

  /** Undoes `amount` of what a rule or a boost earned by a day. */
  undo(payment: DayPayment, { rule, asset, amount }: Difference): void {
    const key = `${rule} ${asset}`;
    const { withheld = 0, cut = 0 } = adjustmentIn(payment, rule, asset);
    const received = Math.max(0, amount - cut);
    const owedAgain = Math.min(withheld, received);
    this.#draft.addOverpaid(rule, asset, owedAgain);

    // What is overpaid is a claim on what was paid too, so the same points are never charged twice.
    const paidInAll = this.#paid.summary.paidBy(rule, asset) - (this.#undone.get(key) ?? 0);
    const claimed = this.#draft.overpaidBy(rule, asset) - ((this.#accountOverpaid ?? NONE).get(key) ?? 0);
    const unclaimed = Math.max(paidInAll - claimed, Math.min(paidIn(payment, rule, asset), paidInAll));
    const due = Math.min(received - owedAgain, unclaimed);
    if (due <= 0) return;
    if (payment.rules.pools.has(asset)) this.#undoDraws(payment, rule, asset, due);
    else {
      addAmounts(this.#undone, [[key, due]]);
      this.#take(payment, asset, this.#portionsOf(payment, rule, asset, due), { rule });
    }
  }

  /** The entry's own prizes go back, the latest first. Draws that other days made are overpaid. */
  #undoDraws(payment: DayPayment, rule: string, pool: string, draws: number): void {
    const own = drawsIn(payment, rule, pool).slice(-draws);
    for (const { prize, gave } of own) {
      for (const [asset, amount, withheld = 0] of gave) {
        this.#draft.addOverpaid(rule, asset, withheld);
        this.#take(payment, asset, [{ lastDay: lastDayIn(payment.entry, asset), amount }], { rule, pool, prize });
      }
    }
    if (own.length > 0) this.#draft.note('undone', { rule, asset: pool, amount: own.length });
    addAmounts(this.#undone, [[`${rule} ${pool}`, own.length]]);
    this.#draft.addOverpaid(rule, pool, draws - own.length);
  }

  /** Which of the rule's credits are undone: the day's own, and then those of the days that built on it. */
  #portionsOf(payment: DayPayment, rule: string, asset: string, amount: number): Portion[] {
    const { day, entry, rules } = payment;
    const { credits, untrackedThrough } = this.#paid.summary;
    const key = `${rule} ${asset}`;
    const lastDay = entry ? lastDayIn(entry, asset) : (rules.expiry.get(asset)?.(day) ?? null);
    if (!entry && day <= untrackedThrough) return [{ lastDay, amount }];

    const own = Math.min(amount, paidIn(payment, rule, asset));
    const portions = [...credits.take(key, day, own, lastDay), ...credits.take(key, day, amount - own)];
    for (const portion of portions)
      if (portion.lastDay !== null) this.#draft.note('reclaimed', [key, day, portion.lastDay, portion.amount]);
    return [...portions, { lastDay, amount: amount - sum(portions.map((portion) => portion.amount)) }];
  }

  /** What has expired unspent is gone already. The rest comes from the balance, and what that lacks is owed. */
  #take(payment: DayPayment, asset: string, portions: Portion[], origin: Origin & { rule: string }): void {
    const rule = origin.pool === undefined ? origin.rule : undefined;
    let lacking = 0;
    for (const { lastDay, amount } of portions) {
      const forgiven = lastDay === null ? 0 : this.#paid.letOff({ asset, amount, lastDay }, payment.entry);
      if (lastDay !== null && forgiven > 0) this.#draft.note('forgiven', { asset, amount: forgiven, lastDay, rule });
      lacking += takeFromLots(this.#draft, asset, amount - forgiven, lastDay, origin);
    }
    const owed = Math.min(lacking, this.#roomForDebt(payment, asset));
    addAmounts(this.#owed, [[asset, owed]]);
    this.#draft.addDebt(asset, owed);
    if (rule !== undefined && owed > 0) this.#draft.note('owed', { rule, asset, amount: owed });
    this.#draft.addOverpaid(origin.rule, asset, lacking - owed);
  }

  /** A merge makes a debt of all that is lacking. A revoke only brings back the debt that its day had repaid. */
  #roomForDebt({ entry }: DayPayment, asset: string): number {
    if (this.#accountOverpaid) return Infinity;
    return (new Map(entry?.details?.repaid).get(asset) ?? 0) - (this.#owed.get(asset) ?? 0);
  }
}

/** Takes back what a day was paid. `step` is the clearing of that day. */
export function takeBackDay(draft: Draft, paid: PaidDays, payment: DayPayment, step: Step): void {
  const taking = new TakeBack(draft, paid);
  const differences = differencesOf(payment.rules, step);
  for (const { rule, asset, amount } of differences)
    if (amount < 0) taking.undo(payment, { rule, asset, amount: -amount });
  // Where the history earns more without the day, a revoke never pays, but it cancels what the day made overpaid. That
  // comes second, because what one of the day's prizes paid off is overpaid again only now.
  for (const { rule, asset, amount } of differences)
    if (amount > 0) draft.withhold(rule, asset, Math.min(amount, adjustmentIn(payment, rule, asset).overpaid ?? 0));
  for (const { id: rule } of payment.rules.boosts)
    for (const [asset, amount] of earnedIn(payment, rule)) taking.undo(payment, { rule, asset, amount });
}
