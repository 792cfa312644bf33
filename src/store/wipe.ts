// Takes what is left of erased users out of a SQLite file.
//
// SQLite overwrites a row that is deleted. But its log keeps earlier versions of the page, and a row that once moved to
// another page can have left a copy behind. Emptying the log ends the first, and is quick. Only rewriting the whole file
// ends the second, which holds up every write, so a large file is rewritten at most once a day.
import { limits } from '../plumbing/limits.js';
import { coalesced, type Repeating, repeat } from '../plumbing/waiting.js';
import { type Counters, countEraseEvents, readCounters, setRewrite } from '../sql/counters.js';
import type { Database, DatabaseFile, Transaction } from '../sql/database.js';
import { HOUR_MS } from '../time/days.js';
import type { Sync } from './sync.js';

const LOOK_EVERY_MS = 1000;
/** How long to wait for other connections to let go of the log. After that, the next look tries again. */
const PATIENCE_MS = { erasure: 3000, look: 200 };

export interface WiperParts {
  db: Database;
  sync: Sync;
  onError(error: unknown): void;
}

export class Wiper {
  /** Call it after an erasure. What it cannot finish, because of a long read or a crash, any process finishes later. */
  readonly wipe = coalesced(() => this.#wipe(PATIENCE_MS.erasure));
  readonly #parts: WiperParts;
  readonly #repeating: Repeating | undefined;
  /** The count of removals when this process last emptied the log. */
  #emptiedAfter = 0;

  constructor(parts: WiperParts) {
    this.#parts = parts;
    const { db, sync, onError } = parts;
    const look = async (): Promise<void> => {
      if (db.file && this.#hasWork(db.file, sync.sqlProgress)) await this.#wipe(PATIENCE_MS.look);
    };
    this.#repeating = db.file && repeat(look, { pauseMs: LOOK_EVERY_MS, onError, keepAlive: false });
  }

  /** Call it in a transaction that deletes events `erase`. The next look then wipes what is left of them. */
  noteEraseEvents(tx: Transaction): void {
    if (this.#parts.db.file) countEraseEvents(tx);
  }

  async stop(): Promise<void> {
    await this.#repeating?.stop();
  }

  #hasWork(file: DatabaseFile, counters: Counters): boolean {
    return removalsIn(counters) !== this.#emptiedAfter || isRewriteDue(file, counters);
  }

  async #wipe(patienceMs: number): Promise<void> {
    const { db, sync } = this.#parts;
    const { file } = db;
    if (!file) return;
    const counters = await readCounters(db);
    if (!this.#hasWork(file, counters)) return;
    // Boards name their leaders.
    await sync.flush();
    // This comes first because a rewrite goes through the log, which must not be held by a reader then.
    if (!(await file.emptyLog(patienceMs))) return;
    if (await this.#beginRewrite(file)) {
      this.#emptiedAfter = 0;
      await file.rewrite();
      await db.transaction(async (tx) => setRewrite(tx, { rewrittenAfter: removalsIn(counters) }));
      if (!(await file.emptyLog(patienceMs))) return;
    }
    this.#emptiedAfter = removalsIn(counters);
  }

  /** Noting the time first keeps other processes from rewriting a large file too, also if this one fails. */
  #beginRewrite(file: DatabaseFile): Promise<boolean> {
    return this.#parts.db.transaction(async (tx) => {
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
