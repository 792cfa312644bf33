// Numbers the check-ins of a day. Nearly every batch of a program with places needs the day's counter, and only one
// transaction can hold it. So a batch first decides all its writes without places, and takes the counter once it has
// nothing left to do but store them. The counter rises in that same transaction, so whatever undoes one undoes the other.

import { getOrAdd, groupBy } from '../plumbing/collections.js';
import { LockTimeout } from '../plumbing/errors.js';
import type { Database, Transaction } from '../sql/database.js';
import { type PlaceCounter, takePlaces } from '../sql/places.js';
import type { Changes } from '../store/changes.js';
import type { Attempt, Unplaced } from './attempt.js';

function keyOf({ source, day }: PlaceCounter): string {
  return `${source} ${day}`;
}

/**
 * The counters for which a batch of this process has waited in vain. Until one is seen to be free, the check-ins that need
 * it leave their batches, so that a stuck transaction holds up no other call.
 */
export class StuckCounters {
  readonly #db: Database;
  readonly #keys = new Set<string>();
  readonly #tries = new Map<string, Promise<void>>();
  /** One try runs at a time, so that they take one connection however many counters are stuck. */
  #latestTry: Promise<unknown> = Promise.resolve();

  constructor(db: Database) {
    this.#db = db;
  }

  has(counter: PlaceCounter): boolean {
    return this.#keys.size > 0 && this.#keys.has(keyOf(counter));
  }

  add(counter: PlaceCounter): void {
    this.#keys.add(keyOf(counter));
  }

  /** Waits briefly for a counter, in a transaction that holds nothing else. It also resolves if the counter is still stuck. */
  tryAgain(counter: PlaceCounter): Promise<void> {
    const key = keyOf(counter);
    return getOrAdd(this.#tries, key, () => {
      const trying = this.#latestTry.then(() => this.#try(counter)).finally(() => this.#tries.delete(key));
      this.#latestTry = trying.catch(() => {});
      return trying;
    });
  }

  async #try(counter: PlaceCounter): Promise<void> {
    try {
      await this.#db.transaction((tx) => takePlaces(tx, counter, 0));
      this.#keys.delete(keyOf(counter));
    } catch (error) {
      if (!(error instanceof LockTimeout)) throw error;
    }
  }
}

export interface PlaceOptions {
  stuckCounters: StuckCounters;
  /** Those for which the transaction is waiting. If it fails for a lock, this tells the writer whether it was theirs. */
  awaitedCounters: readonly PlaceCounter[];
}

function unplacedOf({ unplaced }: Attempt): Unplaced {
  return unplaced as Unplaced;
}

/** Gives each attempt its place, in the order of the calls, and stores what `Changes.prepare` has left of it. */
export async function givePlaces(
  tx: Transaction,
  changes: Changes,
  attempts: readonly Attempt[],
  options: PlaceOptions,
): Promise<void> {
  const inOrder = attempts.toSorted((a, b) => (unplacedOf(a).write.order ?? 0) - (unplacedOf(b).write.order ?? 0));
  const lines = [...groupBy(inOrder, (attempt) => keyOf(unplacedOf(attempt).counter)).values()]
    .map((line) => ({ line, counter: unplacedOf(line[0] as Attempt).counter }))
    .sort(({ counter: a }, { counter: b }) => a.source - b.source || a.day - b.day);

  options.awaitedCounters = lines.map(({ counter }) => counter);
  const lastPlaces = await Promise.all(lines.map(({ line, counter }) => takePlaces(tx, counter, line.length)));
  options.awaitedCounters = [];

  for (const [index, { line }] of lines.entries()) {
    let place = (lastPlaces[index] as number) - line.length;
    for (const attempt of line) {
      const { own } = unplacedOf(attempt);
      const before = own.stored.member;
      attempt.givePlace(++place);
      changes.notePlace(own, before);
      changes.complete(attempt);
    }
  }
}
