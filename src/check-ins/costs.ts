// Adds up what the days of an estimate have paid, and opens the pools at the end, when all their draws are known.

import { addAmounts, added, getOrAdd } from '../plumbing/collections.js';
import { expectedFrom, withinStock } from '../rules/pools/expected-wins.js';
import type { Pool } from '../rules/pools/pool-rule.js';
import type { Rules } from '../rules/program/compiled.js';
import type { PlayedDay } from '../rules/replay.js';
import type { Change } from '../rules/results.js';
import type { EpochDay } from '../time/days.js';

/** Amounts under two keys. */
type Table<Key> = Map<string, Map<Key, number>>;

function add<Key>(table: Table<Key>, name: string, key: Key, amount: number): void {
  const amounts = getOrAdd(table, name, () => new Map<Key, number>());
  amounts.set(key, (amounts.get(key) ?? 0) + amount);
}

/** Fewer than a float has, so that a stock of 5 is not shown as 4.999999999999999. */
const SIGNIFICANT_DIGITS = 12;

interface Waiting {
  times: number;
  /** Those of the changes that are unopened pools. */
  draws: readonly Change[];
}

/** How many changes may wait to be added up. */
const MOST_WAITING = 20_000;

export class Costs {
  readonly #rules: Rules;
  /** By rule, then by asset or pool. */
  readonly #paid: Table<string> = new Map();
  /** Days that pay the same mostly share their list of changes. So the lists are counted first, and added to `#paid` later. */
  readonly #waiting = new Map<readonly Change[], Waiting>();
  #waitingChanges = 0;
  /** These two are by pool. */
  readonly #drawsByDay: Table<EpochDay> = new Map();
  readonly #usersByDraws: Table<number> = new Map();

  constructor(rules: Rules) {
    this.#rules = rules;
  }

  addUser(days: readonly PlayedDay[]): void {
    const drawsByPool = new Map<string, number>();
    for (const { day, changes } of days) {
      const waiting = this.#waiting.get(changes) ?? this.#startCounting(changes);
      waiting.times++;
      for (const { asset, amount } of waiting.draws) {
        add(this.#drawsByDay, asset, day, amount);
        addAmounts(drawsByPool, [[asset, amount]]);
      }
    }
    for (const [pool, draws] of drawsByPool) add(this.#usersByDraws, pool, draws, 1);
  }

  #startCounting(changes: readonly Change[]): Waiting {
    if (this.#waitingChanges >= MOST_WAITING) this.#addUpWaiting();
    this.#waitingChanges += 1 + changes.length;
    const draws = changes.filter(({ asset }) => this.#rules.pools.has(asset));
    return added(this.#waiting, changes, { times: 0, draws });
  }

  #addUpWaiting(): void {
    for (const [changes, { times }] of this.#waiting)
      for (const { rule, asset, amount } of changes)
        if (rule !== undefined) add(this.#paid, rule, asset, amount * times);
    this.#waiting.clear();
    this.#waitingChanges = 0;
  }

  /** Each user who was added stands for `scale` users. They all draw from one stock. */
  totals(scale: number): { rule: string; asset: string; amount: number }[] {
    this.#addUpWaiting();
    const { rewards, boosts, pools } = this.#rules;
    const stocked = new Map([...pools].map(([name, pool]) => [name, this.#withinStock(pool, scale)]));
    return [...rewards, ...boosts].flatMap(({ id: rule }) => {
      const byAsset = new Map<string, number>();
      for (const [asset, amount] of this.#paid.get(rule) ?? []) {
        const pool = stocked.get(asset);
        addAmounts(byAsset, pool ? expectedFrom(pool, amount * scale) : [[asset, amount * scale]]);
      }
      return [...byAsset.keys()].sort().map((asset) => {
        const amount = byAsset.get(asset) ?? 0;
        return { rule, asset, amount: Number.isInteger(amount) ? amount : +amount.toPrecision(SIGNIFICANT_DIGITS) };
      });
    });
  }

  #withinStock(pool: Pool, scale: number): Pool {
    const [byDay = [], byDraws = []] = [this.#drawsByDay.get(pool.name), this.#usersByDraws.get(pool.name)];
    return withinStock(pool, {
      daily: [...byDay].map(([, draws]) => draws * scale),
      usersByDraws: new Map([...byDraws].map(([draws, users]) => [draws, users * scale])),
    });
  }
}
