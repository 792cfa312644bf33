// Takes what is left of erased users out of a SQLite file.
//
// SQLite overwrites a deleted row, but copies of it can remain in two places. The write-ahead log keeps earlier versions of
// its page, and emptying the log is quick. And if the row ever moved to another page, the old page may still hold it. Only
// rewriting the whole file removes that copy. A rewrite holds up every write, so a large file gets at most one a day.
import { limits } from '../plumbing/limits.js';
import { coalesced, type Repeating, repeat } from '../plumbing/waiting.js';
import { type Counters, countEraseEvents, readCounters, setRewrite } from '../sql/counters.js';
import type { Database, DatabaseFile, Transaction } from '../sql/database.js';
import { HOUR_MS } from '../time/days.js';
import type { StoreParts } from './parts.js';
import type { Sync } from './sync.js';

const LOOK_EVERY_MS = 1000;
/** How long to wait for other connections to let go of the log. If that is not enough, a later look tries again. */
const PATIENCE_MS = { erasure: 3000, look: 200 };

export class Wiper {
  /** Call it after an erasure. What it cannot finish, because of a long read or a crash, any process finishes later. */
  readonly wipe = coalesced(() => this.#wipe(PATIENCE_MS.erasure));
  readonly #db: Database;
  readonly #sync: Sync;
  readonly #repeating: Repeating | undefined;
  /** The count of removals when this process last emptied the log. */
  #emptiedAfter = 0;

  constructor({ db, onError }: StoreParts, sync: Sync) {
    this.#db = db;
    this.#sync = sync;
    const look = async (): Promise<void> => {
      if (db.file && this.#hasWork(db.file, sync.sqlProgress)) await this.#wipe(PATIENCE_MS.look);
    };
    this.#repeating = db.file && repeat(look, { pauseMs: LOOK_EVERY_MS, onError, keepAlive: false });
  }

  /**
   * Call it in a transaction that deletes deliveries of the event `erase`, which hold the user's id. They are wiped
   * soon after.
   */
  noteEraseEvents(tx: Transaction): void {
    if (this.#db.file) countEraseEvents(tx);
  }

  async stop(): Promise<void> {
    await this.#repeating?.stop();
  }

  #hasWork(file: DatabaseFile, counters: Counters): boolean {
    return removalsIn(counters) !== this.#emptiedAfter || isRewriteDue(file, counters);
  }

  async #wipe(patienceMs: number): Promise<void> {
    const db = this.#db;
    const { file } = db;
    if (!file) return;
    const counters = await readCounters(db);
    if (!this.#hasWork(file, counters)) return;
    // The user may still be among a board's leaders until their erasure has been folded.
    await this.#sync.flush();
    // A rewrite goes through the log, so it is begun only once emptying the log has shown that no reader holds it.
    if (!(await file.emptyLog(patienceMs))) return;
    if (await this.#beginRewrite(file)) {
      this.#emptiedAfter = 0;
      await file.rewrite();
      await db.transaction(async (tx) => setRewrite(tx, { rewrittenAfter: removalsIn(counters) }));
      if (!(await file.emptyLog(patienceMs))) return;
    }
    this.#emptiedAfter = removalsIn(counters);
  }

  /**
   * Says whether to rewrite. The time is noted beforehand, so that even a failed rewrite of a large file is the day's
   * only one.
   */
  #beginRewrite(file: DatabaseFile): Promise<boolean> {
    return this.#db.transaction(async (tx) => {
      const isDue = isRewriteDue(file, await readCounters(tx));
      if (isDue) setRewrite(tx, { rewriteBeganMs: Date.now() });
      return isDue;
    });
  }
}

/** How often an erased user's id has been deleted. */
function removalsIn({ erasures, eraseEvents = 0 }: Counters): number {
  return erasures + eraseEvents;
}

function isRewriteDue(file: DatabaseFile, counters: Counters): boolean {
  const { rewrittenAfter = 0, rewriteBeganMs = 0 } = counters;
  if (removalsIn(counters) <= rewrittenAfter) return false;
  const hours = Math.abs(Date.now() - rewriteBeganMs) / HOUR_MS;
  return hours >= limits.hoursBetweenRewrites || file.bytes() <= limits.rewrittenAtOnceBytes;
}
