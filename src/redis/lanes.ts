// Each lane's record of how far it has got. Compared with the same numbers in SQL, it reveals a Redis that came back
// empty or old, and a replica that took over without the latest writes.
import { DaybitError } from '../core/errors.js';
import type { Connection } from './connection.js';

/** What SQL said of Redis at some moment. Every command carries one, and a lane refuses those that do not fit it. */
export interface Stamp {
  generation: number;
  tick: number;
  bucketBits: number;
}

export class Lanes {
  readonly #redis: Connection;
  readonly #installation: string;

  constructor(redis: Connection, installation: string) {
    this.#redis = redis;
    this.#installation = installation;
  }

  /** Whether every lane has all that was folded up to the stamp. */
  async agreeWith(stamp: Stamp): Promise<boolean> {
    const lanes = await this.#each((lane) =>
      this.#redis.ask((client) => client.hmget(this.#redis.keys.lane(lane), 'installation', 'generation', 'tick')),
    );
    if (lanes.some(([owner]) => owner && owner !== this.#installation)) throw this.#foreign();
    return lanes.every(([, generation, tick]) => generation === String(stamp.generation) && Number(tick) >= stamp.tick);
  }

  /**
   * Advances each of the given lanes that has its tokens. Gives the tokens that each other lane lacks, or null if a lane
   * is not where SQL left it.
   */
  async seal(stamp: Stamp, tokensByLane: Map<number, string[]>): Promise<Map<number, string[]> | null> {
    const lacking = new Map<number, string[]>();
    const sealed = [...tokensByLane].map(async ([lane, tokens]) => {
      const missing = await this.#run<Buffer[] | null>('seal', lane, [stamp.generation, stamp.tick, ...tokens]);
      if (missing?.length) lacking.set(lane, missing.map(String));
      return missing !== null;
    });
    return (await Promise.all(sealed)).every(Boolean) ? lacking : null;
  }

  async fence(stamp: Stamp): Promise<void> {
    await this.#each((lane) => this.#run('fence', lane, [stamp.generation, stamp.tick]));
  }

  async reset(stamp: Stamp, takeOver: boolean): Promise<void> {
    const args = [this.#installation, stamp.generation, stamp.tick, Number(takeOver)];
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
