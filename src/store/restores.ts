// After a restore, or a failover to a replica that is behind, what this process has in memory may no longer be true, and
// slots and ticks are given out a second time. To notice that, the process remembers the database's newest restore marker,
// and checks once a second that it is still there.
import type { Slot } from '../formats/slots.js';
import { DaybitError, NothingWritten } from '../plumbing/errors.js';
import { coalesced } from '../plumbing/waiting.js';
import type { Database } from '../sql/database.js';
import { type Position, readPosition, readSlotsKept } from '../sql/restore-markers.js';

/** The slots that a restore took back. This process may know them as some users', but they are now free or other users'. */
export interface LostSlots {
  from: Slot;
  below: Slot;
}

/** Drops what was cached from before a restore. It must not reject. */
type Forget = (lost: LostSlots) => void | Promise<void>;

/** For a call that had found a program, an event or a tag just before a restore gave its number to another. */
export function restoredMeanwhile(): DaybitError {
  return new NothingWritten('unavailable', 'The database has just been restored.', 'Try again.');
}

export class Restores {
  /** How many restores this process has noticed. What was read while this was lower must not be kept. */
  count = 0;
  /** Looks for a restore, and remembers the newest marker. If anything that was read before this call is lost, that will show. */
  readonly check = coalesced(() => this.#check());
  readonly #db: Database;
  readonly #onError: (error: unknown) => void;
  readonly #watchers: Forget[] = [];
  #position: Position | undefined;

  constructor(db: Database, onError: (error: unknown) => void) {
    this.#db = db;
    this.#onError = onError;
  }

  /** `forget` is called after each restore. */
  watch(forget: Forget): void {
    this.#watchers.push(forget);
  }

  /**
   * Call it before caching what was read when a counter had this value. If that is newer than the remembered marker, a restore
   * could take it back unnoticed, so a newer marker is read.
   */
  async beforeCaching(counter: 'slots' | 'tick', value: number): Promise<void> {
    if (value > (this.#position?.[counter] ?? -1)) await this.check();
  }

  async #check(): Promise<void> {
    const earlier = this.#position;
    const { follows, isTooOld, ...position } = await readPosition(this.#db, earlier);
    if (earlier && !follows) {
      // After a long sleep the marker may have been deleted for its age. Caches are dropped to be safe, but no slot is lost.
      const from = isTooOld ? earlier.slots : await readSlotsKept(this.#db, earlier);
      const lost = { from, below: earlier.slots } as LostSlots;
      this.count++;
      await Promise.all(this.#watchers.map((forget) => forget(lost)));
      const cause = 'The database has lost writes, as in a restore or a failover.';
      if (!isTooOld) this.#onError(new DaybitError('unavailable', `${cause} This process goes on from what it holds.`));
    }
    this.#position = position;
  }
}
