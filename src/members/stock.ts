// Keeps wins within the stock, from any number of processes. Only a batch in which someone draws a limited prize takes
// the lock on its program's stock; and once a process has seen a prize sold out, a draw of it takes none.
import type { Draw } from '../rules/entry-details.js';
import { todayOf } from '../rules/member/member.js';
import type { Chance } from '../rules/pools/draw.js';
import { OTHERWISE } from '../rules/pools/pool-rule.js';
import type { Source } from '../rules/program/source.js';
import type { Transaction } from '../sql/database.js';
import { ALL_DAYS, lockStock, readWins, type WinCount, winKey } from '../sql/stock.js';
import type { EpochDay } from '../time/days.js';
import type { Job } from './write.js';

/** The most that `randomInt` gives. Against the largest bound, its unevenness is a few parts in a million. */
const ROLL_RANGE = 2 ** 48 - 1;
const REMEMBERED_COUNTS = 100_000;

/** By `winKey`. */
export type Wins = Map<string, WinCount>;

export function countWins(wins: Wins, more: Iterable<WinCount>): void {
  for (const count of more) {
    const { source, day, pool, prize, won } = count;
    const key = winKey(count);
    wins.set(key, { source, day, pool, prize, won: won + (wins.get(key)?.won ?? 0) });
  }
}

function programDayOf({ rules }: Source, { nowMs }: Job): EpochDay {
  return todayOf({ timeZone: null }, rules, nowMs).day;
}

export function winsIn(draws: readonly Draw[], source: Source, job: Job): WinCount[] {
  const days = [ALL_DAYS, programDayOf(source, job)];
  return draws.flatMap(({ pool, prize }) =>
    prize === OTHERWISE ? [] : days.map((day) => ({ source: source.id, day, pool, prize, won: 1 })),
  );
}

/** One transaction's view of the stock. */
export class Stock {
  /** The counts that this process has ever read. They only rise, so a prize that they show as gone is gone. */
  readonly #seen: Map<string, number>;
  /** The wins of the turns that this transaction has accepted. */
  readonly #accepted: Wins;
  readonly #locked = new Set<number>();
  /** As read under the locks. */
  readonly #exact = new Map<string, number>();
  readonly #randomInt: (bound: number) => number;

  constructor(seen: Map<string, number>, accepted: Wins, randomInt: (bound: number) => number) {
    this.#seen = seen;
    this.#accepted = accepted;
    this.#randomInt = randomInt;
  }

  /** Takes a program's lock if it can, and reads its counts for the days of the jobs. */
  async lock(tx: Transaction, source: Source, jobs: readonly Job[], waits: boolean): Promise<void> {
    const days = [...new Set(jobs.map((job) => programDayOf(source, job)))];
    const [isLocked, counts] = await Promise.all([lockStock(tx, source.id, waits), readWins(tx, source.id, days)]);
    if (isLocked) this.#locked.add(source.id);
    if (this.#seen.size > REMEMBERED_COUNTS) this.#seen.clear();
    for (const count of counts) for (const known of [this.#seen, this.#exact]) known.set(winKey(count), count.won);
  }

  /** `turn` holds the wins of the member's earlier calls, and is told if a draw needs a lock that is not held. */
  chanceFor(job: Job, source: Source, turn: { wins: Wins; wantsStockOf: Source | null }): Chance {
    let rolled = 0;
    return {
      roll: (bound) => {
        // A turn can be thrown away and taken again. Rolling anew would lose just the draws that made it so.
        job.rolls ??= [];
        job.rolls[rolled] ??= this.#randomInt(ROLL_RANGE);
        return (job.rolls[rolled++] as number) % bound;
      },
      isInStock: (pool, { id, stock }, wonInWrite) => {
        const isLocked = this.#locked.has(source.id);
        const hasRoom = (day: EpochDay, most = Infinity): boolean => {
          const key = winKey({ source: source.id, day, pool: pool.name, prize: id });
          const stored = (isLocked ? this.#exact : this.#seen).get(key) ?? 0;
          return stored + (this.#accepted.get(key)?.won ?? 0) + (turn.wins.get(key)?.won ?? 0) + wonInWrite < most;
        };
        const isInStock = hasRoom(ALL_DAYS, stock.total) && hasRoom(programDayOf(source, job), stock.perDay);
        if (isInStock && !isLocked) turn.wantsStockOf = source;
        return isInStock;
      },
    };
  }
}
