// Taking back a credit, for a reversal or a merge of tasks.
//
// It comes from the credit's own last day first. What expired unspent on that day is not charged again. The rest comes from
// the user's other credits, or becomes a debt, and is then said to be displaced.
//
// A refund can later bring back what was spent from a displaced credit. If that expires, the user has lost it twice: once
// to the reversal and once to the expiry. So the next credit that falls short is forgiven that much too. Only then does
// reversing all of a user's grants and spends leave no debt, in whatever order.

import { sum } from '../../plumbing/collections.js';
import { type EpochDay, earlier } from '../../time/days.js';
import type { AmountBoard } from '../boards/board-rule.js';
import { lowered } from '../boards/scores.js';
import type { Reversed } from '../entry-details.js';
import type { Draft, Origin } from '../member/draft.js';
import type { Lot } from '../member/member.js';
import { memo } from '../memos.js';
import type { Draw, EarnedAt } from '../payment-details.js';
import { uncountDraw } from '../pools/guarantee.js';
import { lastDayIn } from '../revokes/ledger-summary.js';
import type { FiledEntry, PaidDays } from '../revokes/paid-days.js';
import { heldUntil, takeFromLots } from '../wallets/lots.js';

/** What the user's ledger and memos say of their expiries. */
interface Expiries {
  /** In the wallet. */
  today: EpochDay;
  /** The user's whole ledger, if it has been read. */
  paid: PaidDays | undefined;
  /** The memo `displaced`: the soonest in all the wallet's programs. */
  displaced: EpochDay | undefined;
}

/** After a change of zone, a lot can have expired whose last day is this far ahead. */
const DAYS_AHEAD = 1;

export class Reclaim {
  /** Set if the result is right only with `paid`, which was missing. Most reversals do without it. */
  lacksLedger = false;
  readonly draft: Draft;
  readonly #boards: readonly AmountBoard[];
  readonly #expiries: Expiries;

  constructor(draft: Draft, boards: readonly AmountBoard[], expiries: Expiries) {
    this.draft = draft;
    this.#boards = boards;
    this.#expiries = { ...expiries };
  }

  /** Takes back a part of what an entry credited. */
  fromEntry(entry: FiledEntry, asset: string, amount: number, origin?: Origin): void {
    this.take(asset, amount, lastDayIn(entry, asset), origin, entry);
    // What was bought was not earned.
    if (entry.kind !== 'spend' && entry.kind !== 'buy') this.lowerScores(asset, amount, entry);
  }

  lowerScores(asset: string, amount: number, earned: EarnedAt): void {
    this.draft.scores = lowered(this.draft.scores, this.#boards, asset, amount, earned);
  }

  /** Takes back a draw's prize. `mostOf` gives how much of an asset may still be taken. */
  undoDraw(entry: FiledEntry, draw: Draw, mostOf = (_asset: string, amount: number) => amount): void {
    const { rule, pool, prize, gave } = draw;
    for (const [asset, amount, withheld = 0] of gave) {
      if (rule !== undefined) this.draft.addOverpaid(rule, asset, withheld);
      this.lowerScores(asset, withheld, entry);
      this.fromEntry(entry, asset, mostOf(asset, amount), { rule, pool, prize });
    }
    if (rule !== undefined) this.draft.note('undone', { rule, asset: pool, amount: 1 });
    uncountDraw(this.draft, draw);
  }

  /** `entry` is the one that made the credit, if it is still there. */
  take(
    asset: string,
    amount: number,
    lastDay: EpochDay | null,
    origin?: Origin,
    entry: FiledEntry | null = null,
  ): void {
    if (amount <= 0) return;
    const { draft } = this;
    const rule = origin?.pool === undefined ? origin?.rule : undefined;
    const short = Math.max(0, amount - heldUntil(draft, asset, lastDay));
    const lapsed = lastDay === null ? 0 : this.#forgiveLapsed({ asset, amount: short, lastDay }, entry, rule);
    const lostTwice = this.#forgiveLostTwice(asset, short - lapsed, rule);
    if (lastDay !== null) this.#noteReversed([asset, lastDay, amount, short - lapsed]);

    const lacking = takeFromLots(draft, asset, amount - lapsed - lostTwice, lastDay, origin);
    draft.addDebt(asset, lacking);
    if (rule !== undefined && lacking > 0) draft.note('owed', { rule, asset, amount: lacking });
  }

  /** The ledger, if something with this last day can have expired. */
  #ledgerFor(lastDay: EpochDay | undefined): PaidDays | undefined {
    const { paid, today } = this.#expiries;
    if (lastDay === undefined || lastDay > today + DAYS_AHEAD) return undefined;
    this.lacksLedger ||= !paid;
    return paid;
  }

  #forgiveLapsed(lot: Lot, entry: FiledEntry | null, rule: string | undefined): number {
    const amount = lot.amount > 0 ? (this.#ledgerFor(lot.lastDay)?.forgive(lot, entry) ?? 0) : 0;
    if (amount > 0) this.draft.note('forgiven', { ...lot, amount, rule });
    return amount;
  }

  #forgiveLostTwice(asset: string, most: number, rule: string | undefined): number {
    if (most === 0) return 0;
    const lots = this.#ledgerFor(this.#expiries.displaced)?.forgiveLostTwice(asset, most) ?? [];
    for (const lot of lots) {
      this.draft.note('forgiven', { ...lot, rule });
      this.#noteReversed([asset, lot.lastDay, 0, -lot.amount]);
    }
    return sum(lots.map(({ amount }) => amount));
  }

  #noteReversed(credit: Reversed): void {
    const [, lastDay, , displaced] = credit;
    this.draft.note('reversed', credit);
    this.#expiries.paid?.summary.addReversed(credit);
    if (displaced <= 0) return;
    const soonest = earlier(lastDay, this.#expiries.displaced ?? lastDay);
    this.#expiries.displaced = soonest;
    this.draft.keep(memo<'displaced'>('displaced', soonest));
  }
}
