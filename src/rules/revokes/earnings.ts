// A revoke can undo what another day was paid, in another week or before a board existed. To tell which scores that lowers,
// this keeps when each rule's payments were booked. It is apart from credits.ts, so that no board can change what happens to money.

import { getOrAdd } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import type { AmountBoard } from '../boards/board-rule.js';
import { hasCounted } from '../boards/scores.js';
import type { Earning } from '../entry-details.js';
import { firstFrom, inOrderOfTaking } from './credits.js';

/** What a day's own entry paid. An excuse can span a day that a check-in marked, so the shortest range comes first. */
function ownOf(earnings: readonly Earning[], day: EpochDay): Earning[] {
  const lengthOf = ({ days }: Earning): number => (days ? days.to - days.from : 0);
  return earnings
    .filter(({ days }) => days && days.from <= day && day <= days.to)
    .reverse()
    .sort((a, b) => lengthOf(a) - lengthOf(b));
}

/** Joins those in a row that are past every week and month that a board answers for, if the same boards counted them. */
function joined(
  earnings: readonly Earning[],
  asset: string,
  boards: readonly AmountBoard[],
  today: EpochDay,
): Earning[] {
  const countersOf = (earning: Earning): number => boards.filter((board) => hasCounted(board, asset, earning)).length;
  const isOld = (earning: Earning): boolean =>
    countersOf(earning) === 0 || today - (earning.bookedDay ?? today) > limits.recentScoreDays;
  const shorter: Earning[] = [];
  for (const earning of earnings.filter(({ amount }) => amount > 0)) {
    const before = shorter.at(-1);
    if (before && isOld(before) && isOld(earning) && countersOf(before) === countersOf(earning))
      shorter[shorter.length - 1] = { ...earning, days: undefined, amount: before.amount + earning.amount };
    else shorter.push(earning);
  }
  return shorter.some(countersOf) ? shorter : [];
}

export class Earnings {
  /** By rule and asset, in the order of `asOf`. */
  readonly #earnings = new Map<string, Earning[]>();

  /** Undefined if no board can have counted any. */
  get stored(): [key: string, earnings: Earning[]][] | undefined {
    const dated = [...this.#earnings].filter(([, earnings]) => earnings.some(({ bookedDay }) => bookedDay));
    return dated.length > 0 ? dated : undefined;
  }

  add(key: string, earning: Earning): void {
    const earnings = getOrAdd(this.#earnings, key, () => []);
    earnings.splice(firstFrom(earnings, earning.asOf + 1), 0, { ...earning });
  }

  /** Removes up to `amount`: what the day's own entry paid and then, unless `onlyOwn` is set, what it helped to earn. */
  take(key: string, day: EpochDay, amount: number, onlyOwn = false): Earning[] {
    const all = this.#earnings.get(key) ?? [];
    const taken: Earning[] = [];
    let wanted = amount;
    for (const earnings of [ownOf(all, day), onlyOwn ? [] : inOrderOfTaking(all, day)]) {
      for (const earning of earnings) {
        if (wanted <= 0) return taken;
        const part = Math.min(wanted, earning.amount);
        if (part > 0) taken.push({ ...earning, amount: part });
        earning.amount -= part;
        wanted -= part;
      }
    }
    return taken;
  }

  /** Forgets all that these boards do not need, so that what is stored stays small. */
  keepFor(boards: readonly AmountBoard[], today: EpochDay): void {
    for (const [key, earnings] of this.#earnings)
      this.#earnings.set(key, joined(earnings, key.slice(key.indexOf(' ') + 1), boards, today));
  }
}
