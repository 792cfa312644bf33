// A check-in, a make-up or a purchase, from the tap until its outcome is known.
import type { Amounts, LedgerEntry, WriteResult } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';

/** What the user asks for. */
export interface Order {
  action: 'check-in' | 'make-up' | 'buy';
  /** The days that it is to mark, oldest first. A purchase has none. */
  days: string[];
  item?: string;
}

export interface Write extends Order {
  /** The price that the user agreed to. A check-in has none. */
  maxCost?: Amounts;
  /** What the user was told that they would get. A draw stands under its pool's name. */
  promised: Amounts;
}

export interface Attempt {
  write: Write;
  /** The idempotency key of every try. */
  key: string;
  /**
   * - `sending`: the reply is not late yet.
   * - `retrying`: it is late or lost, and is being asked for.
   * - `unsure`: every try went unanswered.
   * - `seen`: no reply came, but a read shows that its days count.
   * - `answered`: see `result`.
   */
  stage: 'sending' | 'retrying' | 'unsure' | 'seen' | 'answered';
  result?: WriteResult;
}

export function isUnderWay(attempt: Attempt | undefined): boolean {
  return attempt?.stage === 'sending' || attempt?.stage === 'retrying';
}

export function isInDoubt(attempt: Attempt | undefined): boolean {
  return attempt?.stage === 'retrying' || attempt?.stage === 'unsure';
}

/** An attempt whose outcome is open stays on screen, whatever else happens. */
export function unlessSettled(attempt: Attempt | undefined): Attempt | undefined {
  return isUnderWay(attempt) || isInDoubt(attempt) ? attempt : undefined;
}

/** Writes with the same intent share an idempotency key. Tomorrow's tap, or one at another price, is a new intent. */
export function intentOf({ action, days, item, maxCost }: Write): string {
  return JSON.stringify([action, days, item, maxCost]);
}

export function entriesOf({ entry, entries }: WriteResult): LedgerEntry[] {
  return entries ?? (entry ? [entry] : []);
}

/** What a write credited, prizes included. The goods of a purchase come from no rule, so they are not `rewards`. */
export function gainsOf({ entry, rewards }: WriteResult): LedgerEntry['changes'] {
  return entry?.item ? entry.changes.filter(({ amount }) => amount > 0) : rewards;
}

/** The part of a write's gains that paid off a debt, and so never reached the balance. */
export function repaidBy(result: WriteResult): Amounts {
  const parts = entriesOf(result).flatMap(({ repaid = {} }) => Object.entries(repaid));
  return sumByAsset(parts.map(([asset, amount]) => ({ asset, amount })));
}

/** True if the user was promised something, and got anything else. A draw is kept by being made, whatever it wins. */
export function hasOtherReward({ promised }: Write, result: WriteResult): boolean {
  const draws = entriesOf(result).flatMap(({ draws = [] }) => draws.map(({ pool }) => ({ asset: pool, amount: 1 })));
  const got = sumByAsset([...gainsOf(result).filter(({ pool }) => !pool), ...draws]);
  const inOrder = (amounts: Amounts): string => `${Object.entries(amounts).sort()}`;
  return inOrder(promised) !== '' && inOrder(promised) !== inOrder(got);
}
