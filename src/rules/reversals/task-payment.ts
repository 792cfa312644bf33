import type { Amounts } from '../../input/fields.js';
import { amountOf } from '../assets.js';
import {
  type Memo,
  type MemoName,
  type Memos,
  type MergePayment,
  memo,
  type Undone,
  undoneMemoName,
} from '../memos.js';
import type { DoneTask } from '../payment-details.js';
import { drawsIn, earnedIn, type PaidEntry, partsOf } from '../revokes/day-payment.js';
import type { FiledEntry } from '../revokes/paid-days.js';
import { asEntry } from '../tasks/merge-payments.js';
import type { Reclaim } from './reclaim.js';
import type { HeldEntry } from './reversible.js';

/** `floor(amount × part / whole)`, exactly. */
function shareOf(amount: number, part: number, whole: number): number {
  return Number((BigInt(amount) * BigInt(part)) / BigInt(whole));
}

/** What one entry paid for a task, while a reversal or a merge takes some of it back. */
export class TaskPayment {
  readonly task: DoneTask;
  readonly #entry: FiledEntry;
  /** Gives the memo that tells later reversals how much is undone. */
  readonly #memoOf: (undone: Undone) => Memo;
  readonly #paid: PaidEntry;
  readonly #amounts: Map<string, number>;
  #times: number;
  #payments: number;

  static ofEntry(entry: HeldEntry, memos: Memos): TaskPayment {
    return new TaskPayment(entry, memos.undoneOf(entry), (undone) => memo<'undone'>(undoneMemoName(entry), undone));
  }

  /** A merge's payment is taken back whole, and then leaves the memo `name`. The `others` stay in it. */
  static ofMerges(name: MemoName<'merged'>, payments: MergePayment[], others: MergePayment[] = []): TaskPayment[] {
    let left = [...others, ...payments];
    return payments.map(
      (payment) =>
        new TaskPayment(asEntry(payment), { amounts: [] }, () => {
          left = left.filter((other) => other !== payment);
          return memo<'merged'>(name, left);
        }),
    );
  }

  static newestFirst(payments: readonly TaskPayment[]): TaskPayment[] {
    return payments.toSorted((a, b) => b.#entry.atMs - a.#entry.atMs);
  }

  private constructor(
    entry: FiledEntry,
    { amounts, times = 0, payments = 0 }: Undone,
    memoOf: (undone: Undone) => Memo,
  ) {
    this.#memoOf = memoOf;
    this.task = entry.details?.task as DoneTask;
    this.#entry = entry;
    this.#paid = { entry, drawsUndone: () => 0 };
    this.#amounts = new Map(amounts);
    this.#times = times;
    this.#payments = payments;
  }

  get timesLeft(): number {
    return this.task.times - this.#times;
  }

  get paymentsLeft(): number {
    return this.task.payments - this.#payments;
  }

  /** Notes that some of its `times` are reversed, and takes back their share of its boosts. */
  reverseTimes(reclaim: Reclaim, times: number): void {
    this.#times += times;
    this.#undoBoosts(reclaim, this.#times, this.task.times);
  }

  /** Takes back up to `most` of its payments, each as `give` but never more than it paid. Gives how many it took. */
  takeBack(reclaim: Reclaim, most: number, give: Amounts = this.task.give): number {
    const payments = Math.min(most, this.paymentsLeft);
    if (payments <= 0) return 0;
    this.#payments += payments;
    const { id } = this.task;
    for (const [asset, earned] of earnedIn(this.#paid, id)) {
      const each = Math.min(amountOf(give, asset), amountOf(this.task.give, asset));
      this.#undoUpTo(reclaim, id, asset, Math.min(earned, this.#undoneOf(id, asset) + each * payments));
    }
    this.#keep(reclaim);
    return payments;
  }

  /** Takes back the share of its boosts that belongs to the payments which have been taken back. */
  takeBackBoosts(reclaim: Reclaim): void {
    this.#undoBoosts(reclaim, this.#payments, this.task.payments);
  }

  #undoBoosts(reclaim: Reclaim, part: number, whole: number): void {
    const { changes, details } = this.#entry;
    const rules = [...changes, ...(details?.adjustments ?? []), ...(details?.draws ?? [])].flatMap(
      ({ rule }) => rule ?? [],
    );
    for (const boost of new Set(rules.filter((rule) => rule !== this.task.id)))
      for (const [asset, earned] of earnedIn(this.#paid, boost))
        this.#undoUpTo(reclaim, boost, asset, shareOf(earned, part, whole));
    this.#keep(reclaim);
  }

  #undoneOf(rule: string, asset: string): number {
    return this.#amounts.get(`${rule} ${asset}`) ?? 0;
  }

  /** Undoes what a rule earned of an asset, until `amount` of it is undone in all. The user loses only what they received. */
  #undoUpTo(reclaim: Reclaim, rule: string, asset: string, amount: number): void {
    if (amount <= this.#undoneOf(rule, asset)) return;
    const before = partsOf(this.#paid, { rule, asset, amount: this.#undoneOf(rule, asset) });
    const after = partsOf(this.#paid, { rule, asset, amount });
    this.#amounts.set(`${rule} ${asset}`, amount);
    reclaim.draft.addOverpaid(rule, asset, after.withheld - before.withheld);
    reclaim.lowerScores(asset, after.withheld - before.withheld, this.#entry);
    const latestFirst = drawsIn(this.#paid, rule, asset).toReversed();
    if (latestFirst.length === 0) reclaim.fromEntry(this.#entry, asset, after.received - before.received, { rule });
    for (const draw of latestFirst.slice(before.received, after.received)) reclaim.undoDraw(this.#entry, draw);
  }

  #keep({ draft }: Reclaim): void {
    const undone: Undone = { amounts: [...this.#amounts], times: this.#times, payments: this.#payments };
    if (this.timesLeft === 0) undone.isWhole = true;
    draft.keep(this.#memoOf(undone));
  }
}
