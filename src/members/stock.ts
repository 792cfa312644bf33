// Keeps wins and sales within the stock, from any number of processes. Only a write that takes a limited prize or item needs
// the lock on its program's stock. One that is refused goes by a plain read of the counts, and a return to stock needs neither,
// since it can only leave more than the holder of the lock has read.

import { randomBytes } from 'node:crypto';
import { getOrAdd } from '../plumbing/collections.js';
import type { EntryDetails } from '../rules/entry-details.js';
import { ITEMS } from '../rules/items/item-rule.js';
import type { Chance } from '../rules/pools/draw.js';
import { OTHERWISE } from '../rules/pools/pool-rule.js';
import { type Source, todayIn } from '../rules/program/source.js';
import type { Transaction } from '../sql/database.js';
import { ALL_DAYS, countWins, lockStock, readWins, type WinCount, type Wins, winKey } from '../sql/stock.js';
import type { EpochDay } from '../time/days.js';
import type { Pending } from './pending.js';
import type { Write } from './write.js';

/** The most that `randomInt` gives. Against the largest bound, its unevenness is a few parts in a million. */
const ROLL_RANGE = 2 ** 48 - 1;
const REMEMBERED_COUNTS = 100_000;

export interface StockOptions {
  /**
   * The counts that this process has read so far. A prize that they show as gone is gone. An item can have been returned,
   * so its count is read again, but at first without the lock.
   */
  seenWins: Map<string, number>;
  /** Whether to wait for the lock on stock. Otherwise the winners are left for a later transaction. */
  waitsForStock: boolean;
}

function newName(): string {
  return randomBytes(6).toString('base64url');
}

/** A copy of `wins` that also counts the prizes of an entry's draws, and the items that it sold or returned. */
export function withWins(wins: Wins, { draws = [], sale }: EntryDetails, source: Source, write: Write): Wins {
  const counted = (pool: string, prize: string, won: number, day: EpochDay): WinCount[] =>
    [ALL_DAYS, day].map((day) => ({ source: source.id, day, pool, prize, won }));
  const today = todayIn(source, write.nowMs);
  const prizes = draws.flatMap(({ pool, prize }) => (prize === OTHERWISE ? [] : counted(pool, prize, 1, today)));
  return countWins(new Map(wins), sale ? [...prizes, ...counted(ITEMS, sale.item, sale.quantity, sale.day)] : prizes);
}

/** One write's view of the stock. */
interface Claimable extends Chance {
  /** Call it if the write is to be stored. If that counts on something being in stock, it then needs the lock. */
  claim(): void;
}

/** One transaction's view of the stock. */
export class Stock {
  readonly #options: StockOptions;
  /** The wins that this transaction is going to store. */
  readonly #accepted: Wins;
  readonly #randomInt: (bound: number) => number;
  /** The programs and days whose counts a write has asked for. */
  readonly #wanted = new Map<Source, Set<EpochDay>>();
  /** The programs from whose stock a write is going to take. */
  readonly #wantedLocked = new Set<Source>();
  /** For each program and day whose counts have been read: whether that was under the lock, or null if it was not tried. */
  readonly #isLocked = new Map<string, boolean | null>();
  readonly #counts = new Map<string, number>();

  constructor(options: StockOptions, accepted: Wins, randomInt: (bound: number) => number) {
    this.#options = options;
    this.#accepted = accepted;
    this.#randomInt = randomInt;
  }

  /** Takes the locks that it can, in one order so that two transactions never wait for each other, and reads the counts. */
  async readWanted(tx: Transaction): Promise<void> {
    const { seenWins, waitsForStock } = this.#options;
    const wanted = [...this.#wanted].sort(([a], [b]) => a.id - b.id);
    this.#wanted.clear();
    const reads = wanted.map(async ([source, days]) => {
      const { id } = source;
      const locking = this.#wantedLocked.has(source) ? lockStock(tx, id, waitsForStock) : null;
      const [isLocked, counts] = await Promise.all([locking, readWins(tx, id, [...days])]);
      for (const day of days) this.#isLocked.set(`${id} ${day}`, isLocked);
      if (seenWins.size > REMEMBERED_COUNTS) seenWins.clear();
      for (const count of counts) for (const known of [seenWins, this.#counts]) known.set(winKey(count), count.won);
    });
    await Promise.all(reads);
  }

  /** `attempt` has the wins of the user's earlier writes. */
  chanceFor(write: Write, source: Source, attempt: { wins: Wins; pending: Pending }): Claimable {
    let rolled = 0;
    /** The program's day, once the rule has been told that something is in stock. */
    let countsOn: EpochDay | undefined;
    const ask = (day: EpochDay): void => {
      getOrAdd(this.#wanted, source, () => new Set()).add(day);
      attempt.pending.need('stock');
    };
    return {
      isDryRun: write.dryRun,
      newName,
      roll: (bound) => {
        // An attempt that draws a limited prize is made again under the lock. With new numbers, just those wins would be lost.
        write.rolls ??= [];
        write.rolls[rolled] ??= this.#randomInt(ROLL_RANGE);
        return (write.rolls[rolled++] as number) % bound;
      },
      isInStock: (pool, { id, stock }, wonInWrite) => {
        const today = todayIn(source, write.nowMs);
        const isLocked = this.#isLocked.get(`${source.id} ${today}`);
        const hasRoom = (day: EpochDay, most = Infinity): boolean => {
          const key = winKey({ source: source.id, day, pool, prize: id });
          const stored = (isLocked === undefined ? this.#options.seenWins : this.#counts).get(key) ?? 0;
          return stored + (this.#accepted.get(key)?.won ?? 0) + (attempt.wins.get(key)?.won ?? 0) + wonInWrite < most;
        };
        const isInStock = hasRoom(ALL_DAYS, stock.total) && hasRoom(today, stock.perDay);
        if (isInStock) countsOn = today;
        if (isLocked === undefined && (isInStock || pool === ITEMS)) ask(today);
        return isInStock;
      },
      claim: () => {
        if (countsOn === undefined) return;
        const isLocked = this.#isLocked.get(`${source.id} ${countsOn}`);
        if (isLocked === false) attempt.pending.waitsFor = 'stockLock';
        else if (!isLocked) {
          this.#wantedLocked.add(source);
          ask(countsOn);
        }
      },
    };
  }
}
