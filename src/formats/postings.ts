// The books count how much of each asset moved on each day, and why. A posting is one amount on its way there.

import { FREEZES } from '../rules/assets.js';
import type { EntryDetails } from '../rules/entry-details.js';
import { type EntryKind, traitsOf } from '../rules/entry-kinds.js';
import type { Change } from '../rules/results.js';
import { costOf } from '../rules/wallets/balance-commands.js';
import { isShared } from '../rules/wallets/shared.js';
import { type EpochDay, plus, utcDayOf } from '../time/days.js';

/** `restored` cancels an `expired` of the same day that was written too early. */
export const MOVES = ['issued', 'spent', 'expired', 'takenBack', 'erased', 'restored', 'refunded'] as const;
export type Move = (typeof MOVES)[number];

/**
 * A note is a posting that moves nothing. It tells the reader of a day's entries where to find them.
 * - `stray`: some are filed under the day in `rule`, where the program's clock does not lead.
 * - `otherClock`: up to this day, the program's clock can have been another.
 * - `gone`: up to this day, some have been deleted.
 * - `deletedCredit` and `deletedDebit`: so much of the day's moves was by the deleted program whose number is in `rule`.
 */
export const NOTES = ['stray', 'otherClock', 'gone', 'deletedCredit', 'deletedDebit'] as const;
export type Note = (typeof NOTES)[number];

/** The order is part of the stored format. */
export const MOVEMENTS = [...MOVES, ...NOTES] as const;
export type Movement = Move | Note;

export interface Posting {
  source: number;
  day: EpochDay;
  asset: string;
  movement: Movement;
  /** The rule, boost or task that issued it, or the item on which it was spent. Otherwise empty. */
  rule: string;
  /** Positive, whichever way it moved. */
  amount: number;
}

interface PostedEntry {
  source: number;
  link: { day: EpochDay };
  atMs: number;
  kind: EntryKind;
  changes: readonly Change[];
  details: EntryDetails | null;
}

export function isNote({ movement }: Pick<Posting, 'movement'>): boolean {
  return NOTES.includes(movement as Note);
}

/** What a posting adds to the outstanding amount. */
export function signedAmount({ movement, amount }: Pick<Posting, 'movement' | 'amount'>): number {
  if (isNote({ movement })) return 0;
  return movement === 'issued' || movement === 'restored' || movement === 'refunded' ? amount : -amount;
}

/** Removes one change for each of the amounts. Only changes without a rule or a pool match, so two that match are equal. */
export function without(
  changes: readonly Change[],
  amounts: readonly (readonly [string, number])[],
): readonly Change[] {
  return amounts.reduce((left, [asset, amount]) => {
    const index = left.findIndex((one) => one.asset === asset && one.amount === amount && !one.rule && !one.pool);
    return index < 0 ? left : left.toSpliced(index, 1);
  }, changes);
}

/** Postings, summed where they are alike. */
export class Postings {
  readonly #sums = new Map<string, Posting>();
  /** Most of a batch's postings are like the one before, and comparing is cheaper than making a key. */
  #last: Posting | undefined;

  get all(): Posting[] {
    return [...this.#sums.values()];
  }

  get isEmpty(): boolean {
    return this.#sums.size === 0;
  }

  add(source: number, day: EpochDay, asset: string, movement: Movement, rule: string, amount: number): void {
    let sum = this.#last;
    if (
      sum?.source !== source ||
      sum.day !== day ||
      sum.asset !== asset ||
      sum.movement !== movement ||
      sum.rule !== rule
    ) {
      const key = `${source} ${day} ${asset} ${movement} ${rule}`;
      sum = this.#sums.get(key) ?? { source, day, asset, movement, rule, amount: 0 };
      this.#sums.set(key, sum);
      this.#last = sum;
    }
    sum.amount += amount;
  }

  noteStray(source: number, day: EpochDay, filedDay: EpochDay): void {
    this.add(source, day, '', 'stray', String(filedDay), 1);
  }

  noteGone(source: number, day: EpochDay): void {
    this.add(source, day, '', 'gone', '', 1);
  }

  noteOtherClock(source: number, day: EpochDay): void {
    this.add(source, day, '', 'otherClock', '', 1);
  }

  /** What a deleted program moved in another program's wallet stays in that one's books. */
  addOfDeleted(wallet: number, posting: Posting): void {
    const { source, day, asset, movement, rule, amount } = posting;
    if (isNote(posting) || !isShared(asset)) return;
    this.add(wallet, day, asset, movement, rule, amount);
    this.add(wallet, day, asset, signedAmount(posting) > 0 ? 'deletedCredit' : 'deletedDebit', String(source), amount);
    this.noteGone(wallet, day);
  }

  /** Removes them all, and gives them. */
  takeAll(): Posting[] {
    const { all } = this;
    this.#sums.clear();
    this.#last = undefined;
    return all;
  }

  /**
   * A balance that a merge passes from the guest to the account is not posted. Nor is the guest's entry: the merge itself
   * posts whatever of it did not pass to the account.
   */
  addEntry({ source, link, atMs, kind, changes, details }: PostedEntry, day: EpochDay): void {
    // An entry is not filed before the user's previous one, which can lie ahead if a clock went back.
    if (link.day !== day && (kind === 'expire' || link.day !== utcDayOf(atMs))) this.noteStray(source, day, link.day);
    if (details?.mergedOut) return;
    const { debits, credits = 'issued' } = traitsOf(kind);
    let rest = changes;
    if (details) {
      const { brought = [], repaid = [], restored = [], usedFreezes = 0, sale, charged = [] } = details;
      const ofItem = sale ? Object.entries(costOf(charged)) : [];
      const spent: [string, number][] = usedFreezes > 0 ? [[FREEZES, usedFreezes]] : [];
      for (const [asset, amount] of repaid) this.add(source, day, asset, 'takenBack', '', amount);
      for (const [asset, amount] of spent) this.add(source, day, asset, 'spent', '', amount);
      for (const [asset, amount] of ofItem) this.add(source, day, asset, 'spent', sale?.item ?? '', amount);
      for (const { asset, amount, lastDay } of restored) {
        this.add(source, plus(lastDay, 1), asset, 'restored', '', amount);
        this.noteStray(source, plus(lastDay, 1), link.day);
      }
      rest = without(changes, [
        ...brought,
        ...[...repaid, ...spent, ...ofItem].map(([asset, amount]) => [asset, -amount] as const),
        ...restored.map(({ asset, amount }) => [asset, amount] as const),
      ]);
    }
    for (const { asset, amount, rule } of rest) {
      if (amount > 0) this.add(source, day, asset, credits, rule ?? '', amount);
      // A debit names a rule only if it takes back what that rule paid.
      else this.add(source, day, asset, rule === undefined ? debits : 'takenBack', '', -amount);
    }
  }

  /** For balances that appear or vanish without a ledger entry, as in a merge. */
  addBalances(source: number, day: EpochDay, movement: Movement, balances: Iterable<readonly [string, number]>): void {
    for (const [asset, amount] of balances) if (amount > 0) this.add(source, day, asset, movement, '', amount);
  }
}
