// Redis can come back empty, from an old snapshot, or as a replica that lacks the latest writes, without saying so. To
// notice that, each lane stores the tick of the latest fold that reached it, and Daybit compares that with SQL's tick.
import { DaybitError } from '../plumbing/errors.js';
import type { Argument, Connection } from './connection.js';

/**
 * The counters in SQL that describe Redis, as they were read at some moment. Every command carries them. A lane answers
 * no read if it is behind them, and takes no write that is too old for it: see lua/lane.lua.
 */
export interface CacheVersion {
  generation: number;
  tick: number;
  bucketBits: number;
}

/** How the lanes stand to SQL. They are `ahead` after a fold that came later than the reading of SQL, or after a restore. */
export type Comparison = 'behind' | 'level' | 'ahead';

/** The ids of transactions, by lane. */
export type LaneTransactions = Map<number, string[]>;

export class Lanes {
  readonly #redis: Connection;
  /** The id of the database that these lanes must belong to. Detaching a copy changes it. */
  installation = '';

  constructor(redis: Connection) {
    this.#redis = redis;
  }

  /** Throws if Redis belongs to another database. */
  async compareWith(version: CacheVersion): Promise<Comparison> {
    const lanes = await this.#each((lane) =>
      this.#redis.ask((client) => client.hmget(this.#redis.keys.lane(lane), 'installation', 'generation', 'tick')),
    );
    if (lanes.some(([owner]) => owner && owner !== this.installation)) throw this.#wrongOwner();
    const hasEveryFold = lanes.every(
      ([, generation, tick]) => generation === String(version.generation) && Number(tick) >= version.tick,
    );
    if (!hasEveryFold) return 'behind';
    return lanes.some(([, , tick]) => Number(tick) > version.tick) ? 'ahead' : 'level';
  }

  /** Each lane's oldest transaction that no fold has taken. Those with a negative score may have been: see lua/write.lua. */
  async oldestUnfolded(): Promise<string[]> {
    const oldest = await this.#each((lane) =>
      this.#redis.ask((client) => client.zrangebyscore(this.#redis.keys.applied(lane), 0, '+inf', 'LIMIT', 0, 1)),
    );
    return oldest.flat();
  }

  /** Throws if Redis belongs to another database. */
  async checkOwner(): Promise<void> {
    await this.compareWith({ generation: 0, tick: 0, bucketBits: 0 });
  }

  /** Throws if Redis refuses writes, as a replica does. */
  async checkWritable(): Promise<void> {
    await this.#redis.ask((client) => client.del(this.#redis.keys.scratch(0)));
  }

  /**
   * Raises the tick of each of the given lanes that has all its expected transactions, and gives those that the other lanes
   * lack. Null if some lane does not have SQL's generation and tick.
   */
  async advance({ generation, tick }: CacheVersion, expected: LaneTransactions): Promise<LaneTransactions | null> {
    const lacking: LaneTransactions = new Map();
    const matches = [...expected].map(async ([lane, ids]) => {
      const missing = await this.#run<Buffer[] | null>('advance', lane, [generation, tick, ...ids]);
      if (missing?.length) lacking.set(lane, missing.map(String));
      return missing !== null;
    });
    return (await Promise.all(matches)).every(Boolean) ? lacking : null;
  }

  /** From now on the lanes refuse whatever was read from SQL before this tick: see lua/fence.lua. */
  async fence({ generation, tick }: CacheVersion): Promise<void> {
    await this.#each((lane) => this.#run('fence', lane, [generation, tick]));
  }

  /** Starts a new generation. With `takeOver` it does so even in lanes that belong to another database. */
  async reset({ generation, tick }: CacheVersion, takeOver: boolean): Promise<void> {
    const args = [this.installation, generation, tick, Number(takeOver)];
    if ((await this.#each((lane) => this.#run('reset', lane, args))).includes(0)) throw this.#wrongOwner();
  }

  #run<Reply>(script: string, lane: number, args: Argument[]): Promise<Reply> {
    const { keys } = this.#redis;
    return this.#redis.run(script, [keys.lane(lane), keys.applied(lane)], args);
  }

  #each<Reply>(ask: (lane: number) => Promise<Reply>): Promise<Reply[]> {
    return Promise.all(this.#redis.keys.lanes.map(ask));
  }

  #wrongOwner(): DaybitError {
    const cure = 'Give each database its own redisPrefix or, if the other is gone, run `daybit rebuild --take-over`.';
    return new DaybitError(
      'misconfigured',
      `Redis at ${this.#redis.address} belongs to another Daybit database. ${cure}`,
    );
  }
}
