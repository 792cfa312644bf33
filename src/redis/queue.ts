// The queue of check-ins: a Redis stream with one consumer group. Items that cannot be recorded go to a second stream.
import { messageOf } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { RedisClient } from './client.js';
import type { Connection } from './connection.js';

export interface QueueItem {
  id: string;
  text: string;
  /** Why it is set aside. */
  reason?: string;
}

type QueueList = 'waiting' | 'setAside';
type Entry = [id: string, fields: string[] | null];

const GROUP = 'daybit';
/** All workers use one name: an item that was taken and never finished is claimed by its age, whoever took it. */
const CONSUMER = 'worker';
const SET_ASIDE_ITEMS = 100_000;

function itemsIn(entries: (Entry | null)[]): QueueItem[] {
  return entries.flatMap((entry) => (entry ? { id: entry[0], text: entry[1]?.[1] ?? '', reason: entry[1]?.[3] } : []));
}

export class Queue {
  readonly #redis: Connection;
  #claimFrom = '0-0';
  #wasDurable = false;
  #openChecks = 0;

  constructor(redis: Connection) {
    this.#redis = redis;
  }

  /** Gives `not_durable`, and adds nothing, if a crash would empty the server or it may evict the queue. */
  async add(text: string): Promise<'added' | 'full' | 'not_durable'> {
    // Checking durability costs more than adding, so it is skipped while another call's check is under way and the last
    // one passed.
    const checks = this.#wasDurable && this.#openChecks > 0 ? 0 : 1;
    this.#openChecks += checks;
    try {
      const args = [limits.queuedCheckIns, text, GROUP, checks];
      const reply = await this.#redis.run<number>('enqueue', [this.#redis.keys.queue], args);
      if (checks) this.#wasDurable = reply !== -1;
      if (reply === -1) return 'not_durable';
      return reply === 1 ? 'added' : 'full';
    } finally {
      this.#openChecks -= checks;
    }
  }

  /** Sets aside an item that was never in the queue. `finish` does it for the others. */
  async setAside(text: string, reason: string): Promise<void> {
    await this.#redis.ask((client) =>
      client.xadd(this.#redis.keys.setAside, 'MAXLEN', '~', SET_ASIDE_ITEMS, '*', 'item', text, 'reason', reason),
    );
  }

  /** Whether an item has waited for so long, while no worker has taken any. */
  async isIdleFor(ms: number): Promise<boolean> {
    return (await this.#redis.run('queue-idle', [this.#redis.keys.queue], [GROUP, ms])) === 1;
  }

  /** Items that nobody has taken yet. */
  takeNew(count: number): Promise<QueueItem[]> {
    return this.#take(async (client, key) => {
      const reply = await client.xreadgroup('GROUP', GROUP, CONSUMER, 'COUNT', count, 'STREAMS', key, '>');
      return (reply as [string, Entry[]][] | null)?.[0]?.[1] ?? [];
    });
  }

  /** Items that were taken over `staleMs` ago and never finished. */
  takeStale(count: number, staleMs: number): Promise<QueueItem[]> {
    return this.#take(async (client, key) => {
      const reply = await client.xautoclaim(key, GROUP, CONSUMER, staleMs, this.#claimFrom, 'COUNT', count);
      const [next, stale] = reply as [string, Entry[]];
      this.#claimFrom = next;
      return stale;
    });
  }

  /** Takes the items off the queue, and sets aside those that have a `reason`. */
  async finish(items: readonly QueueItem[]): Promise<void> {
    if (items.length === 0) return;
    const { queue, setAside } = this.#redis.keys;
    const args = items.flatMap(({ id, text, reason }) => [id, reason ? text : '', reason ?? '']);
    await this.#redis.run('finish-items', [queue, setAside], [GROUP, SET_ASIDE_ITEMS, ...args]);
  }

  /** Oldest first, from after an id. */
  async list(which: QueueList, count: number, after = '0'): Promise<QueueItem[]> {
    const key = which === 'waiting' ? this.#redis.keys.queue : this.#redis.keys.setAside;
    return itemsIn(await this.#redis.ask((client) => client.xrange(key, `(${after}`, '+', 'COUNT', count)));
  }

  /** A whole list in pages. New items may never stop coming, so it ends after as many as the list has now. */
  async *pages(which: QueueList): AsyncGenerator<QueueItem[]> {
    for (let left = (await this.size())[which], after = '0'; left > 0; left -= limits.pageSize) {
      const page = await this.list(which, Math.min(left, limits.pageSize), after);
      yield page;
      after = page.at(-1)?.id ?? after;
    }
  }

  async discard(ids: readonly string[]): Promise<number> {
    return ids.length === 0 ? 0 : this.#redis.ask((client) => client.xdel(this.#redis.keys.setAside, ...ids));
  }

  async size(): Promise<{ waiting: number; setAside: number; oldestMs: number | null }> {
    const { queue, setAside } = this.#redis.keys;
    const [waiting, aside, [oldest]] = await this.#redis.ask((client) =>
      Promise.all([client.xlen(queue), client.xlen(setAside), client.xrange(queue, '-', '+', 'COUNT', 1)]),
    );
    return { waiting, setAside: aside, oldestMs: oldest ? Number.parseInt(oldest[0], 10) : null };
  }

  /** If the consumer group does not exist yet, it is created and nothing is taken this time. */
  #take(read: (client: RedisClient, key: string) => Promise<Entry[]>): Promise<QueueItem[]> {
    const key = this.#redis.keys.queue;
    return this.#redis.ask(async (client) => {
      try {
        return itemsIn(await read(client, key));
      } catch (error) {
        if (!messageOf(error).startsWith('NOGROUP')) throw error;
        await client.xgroup('CREATE', key, GROUP, '0', 'MKSTREAM').catch((raced) => {
          if (!messageOf(raced).startsWith('BUSYGROUP')) throw raced;
        });
        return [];
      }
    });
  }
}
