// A restore, or a failover to a replica that is behind, takes back what this process has in memory, and slots and ticks are
// then given out a second time. So the process notes the database's newest waypoint, and looks once a second whether it is still there.
import type { Slot } from '../formats/slots.js';
import { DaybitError, NothingWritten } from '../plumbing/errors.js';
import { coalesced } from '../plumbing/waiting.js';
import type { Database } from '../sql/database.js';
import { type Position, readPosition, readSlotsKept } from '../sql/restore-markers.js';

/** The slots that this process may have known as some user's, and that are nobody's or another's since a restore. */
export interface LostSlots {
  from: Slot;
  below: Slot;
}

/** It must not reject. */
type Forget = (lost: LostSlots) => void | Promise<void>;

/** For a call that had found a program, an event or a tag just before a restore gave its number to another. */
export function restoredMeanwhile(): DaybitError {
  return new NothingWritten('unavailable', 'The database has just been restored.', 'Try again.');
}

export class Restores {
  /** How many this process has noticed. What was read under another count must not be kept. */
  count = 0;
  /** Notes the present position, so that the loss of anything that was read before this call will be noticed. */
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

  /** Call it before keeping what was read when a counter had this value. It asks SQL only if that is past the noted position. */
  async beforeCaching(counter: 'slots' | 'tick', value: number): Promise<void> {
    if (value > (this.#position?.[counter] ?? -1)) await this.check();
  }

  async #check(): Promise<void> {
    const earlier = this.#position;
    const { follows, isTooOld, ...position } = await readPosition(this.#db, earlier);
    if (earlier && !follows) {
      // After a long sleep it forgets its caches to be safe, but takes nobody for lost.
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
