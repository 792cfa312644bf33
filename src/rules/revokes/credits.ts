// A revoke can undo what another day was paid: without the second day of a streak, the third has not earned its prize.
// To tell whether that prize has expired since, this keeps the last days of all that each rule has paid.

import { getOrAdd } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { StoredCredit } from '../entry-details.js';

/** A part of what a rule paid. `lastDay` is null if it never expires. */
export interface Portion {
  lastDay: EpochDay | null;
  amount: number;
}

interface Credit extends Portion {
  /** The latest day that the user had when this was paid, so no later day can have earned it. */
  asOf: EpochDay;
}

/** The index of the first credit whose `asOf` is that day or later. */
export function firstFrom(credits: readonly { asOf: EpochDay }[], day: number): number {
  let [low, high] = [0, credits.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((credits[middle]?.asOf ?? day) < day) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The credits from `day` on, oldest first, and then the earlier ones, latest first. */
export function* inOrderOfTaking<One extends { asOf: EpochDay }>(
  credits: readonly One[],
  day: EpochDay,
): Generator<One> {
  const since = firstFrom(credits, day);
  for (let step = 0; step < credits.length; step++)
    yield credits[since + step] ?? (credits[credits.length - 1 - step] as One);
}

export class Credits {
  /** By rule and asset, in the order of `asOf`. */
  readonly #credits = new Map<string, Credit[]>();

  /** Oldest first. Credits in a row that have the same last day are joined. */
  get stored(): StoredCredit[] {
    const stored: StoredCredit[] = [];
    for (const [key, credits] of this.#credits) {
      for (const { asOf, lastDay, amount } of credits.filter(({ amount }) => amount > 0)) {
        const before = stored.at(-1);
        const joined = before?.[0] === key && before[2] === lastDay ? stored.pop() : undefined;
        stored.push([key, asOf, lastDay, amount + (joined?.[3] ?? 0)]);
      }
    }
    return stored.sort((a, b) => a[1] - b[1]);
  }

  add(...[key, asOf, lastDay, amount]: StoredCredit): void {
    const credits = getOrAdd(this.#credits, key, () => []);
    credits.splice(firstFrom(credits, asOf + 1), 0, { asOf, lastDay, amount });
  }

  /** Removes up to `amount`, beginning with the credits from `day` on. With `lastDay`, it takes only those with that last day. */
  take(key: string, day: EpochDay, amount: number, lastDay?: EpochDay | null): Portion[] {
    const portions: Portion[] = [];
    let wanted = amount;
    for (const credit of inOrderOfTaking(this.#credits.get(key) ?? [], day)) {
      if (wanted <= 0) break;
      if (credit.amount === 0 || (lastDay !== undefined && credit.lastDay !== lastDay)) continue;
      const taken = Math.min(wanted, credit.amount);
      credit.amount -= taken;
      wanted -= taken;
      portions.push({ lastDay: credit.lastDay, amount: taken });
    }
    return portions;
  }
}
