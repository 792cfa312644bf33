// Redis can come back empty, or from an old snapshot, or as a replica that lacks the latest writes, and it says none of
// this. So each lane stores the number of the latest fold that reached it, and Daybit compares that with SQL's.
import { DaybitError } from '../plumbing/errors.js';
import type { Connection } from './connection.js';

/** What SQL said of Redis at some moment. Every command carries one, and a lane refuses those that do not fit it. */
export interface CacheVersion {
  generation: number;
  tick: number;
  bucketBits: number;
}

export class Lanes {
  readonly #redis: Connection;
  /** Whose lanes these are. Detaching changes it. */
  installation = '';

  constructor(redis: Connection) {
    this.#redis = redis;
  }

  /** Whether every lane has all that was folded up to the stamp. One is `ahead` after a later fold, or a restore of SQL. */
  async compareWith(cacheVersion: CacheVersion): Promise<'behind' | 'level' | 'ahead'> {
    const lanes = await this.#each((lane) =>
      this.#redis.ask((client) => client.hmget(this.#redis.keys.lane(lane), 'installation', 'generation', 'tick')),
    );
    if (lanes.some(([owner]) => owner && owner !== this.installation)) throw this.#foreign();
    if (
      !lanes.every(
        ([, generation, tick]) => generation === String(cacheVersion.generation) && Number(tick) >= cacheVersion.tick,
      )
    )
      return 'behind';
    return lanes.some(([, , tick]) => Number(tick) > cacheVersion.tick) ? 'ahead' : 'level';
  }

  /** Of each lane, the oldest transaction that a fold has yet to take. See write.lua for those that are left out. */
  async oldestUnfolded(): Promise<string[]> {
    const oldest = await this.#each((lane) =>
      this.#redis.ask((client) => client.zrangebyscore(this.#redis.keys.applied(lane), 0, '+inf', 'LIMIT', 0, 1)),
    );
    return oldest.flat();
  }

  /** Throws if Redis is another database's. */
  async checkOwner(): Promise<void> {
    await this.compareWith({ generation: 0, tick: 0, bucketBits: 0 });
  }

  /** Throws if Redis only reads, as a replica does. */
  async checkWritable(): Promise<void> {
    await this.#redis.ask((client) => client.del(this.#redis.keys.scratch(0)));
  }

  /**
   * Advances each of the given lanes that has all its transactions. Gives the ids of those that each other lane lacks,
   * or null if a lane is not where SQL left it.
   */
  async seal(
    cacheVersion: CacheVersion,
    transactionsByLane: Map<number, string[]>,
  ): Promise<Map<number, string[]> | null> {
    const lacking = new Map<number, string[]>();
    const sealed = [...transactionsByLane].map(async ([lane, transactionIds]) => {
      const missing = await this.#run<Buffer[] | null>('seal', lane, [
        cacheVersion.generation,
        cacheVersion.tick,
        ...transactionIds,
      ]);
      if (missing?.length) lacking.set(lane, missing.map(String));
      return missing !== null;
    });
    return (await Promise.all(sealed)).every(Boolean) ? lacking : null;
  }

  async fence(cacheVersion: CacheVersion): Promise<void> {
    await this.#each((lane) => this.#run('fence', lane, [cacheVersion.generation, cacheVersion.tick]));
  }

  async reset(cacheVersion: CacheVersion, takeOver: boolean): Promise<void> {
    const args = [this.installation, cacheVersion.generation, cacheVersion.tick, Number(takeOver)];
    if ((await this.#each((lane) => this.#run('reset', lane, args))).includes(0)) throw this.#foreign();
  }

  #run<Reply>(script: string, lane: number, args: (string | number)[]): Promise<Reply> {
    const { keys } = this.#redis;
    return this.#redis.run(script, [keys.lane(lane), keys.applied(lane)], args);
  }

  #each<Reply>(ask: (lane: number) => Promise<Reply>): Promise<Reply[]> {
    return Promise.all(this.#redis.keys.lanes.map(ask));
  }

  #foreign(): DaybitError {
    const cure = 'Give each database its own redisPrefix or, if the other is gone, run `daybit rebuild --take-over`.';
    return new DaybitError(
      'misconfigured',
      `Redis at ${this.#redis.address} belongs to another Daybit database. ${cure}`,
    );
  }
}
