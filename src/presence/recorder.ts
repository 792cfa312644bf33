import { added, chunksOf } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced, type Repeating, repeat } from '../plumbing/waiting.js';
import { LIST_SIZE } from '../sql/database.js';
import { type MinuteRow, raiseMinutes } from '../sql/presence.js';
import type { Store } from '../store/store.js';
import { MINUTE_MS } from '../time/days.js';
import type { Rooms } from '../time/presence-windows.js';

const SAMPLE_MS = 15_000;
/** A room is also counted before a leave, but no more often than this. */
const LEAVE_SAMPLE_MS = 1000;
const SAMPLED_AT_ONCE = 100;
/** How many counts wait in memory while SQL is down. Beyond that the oldest are dropped. */
const UNSAVED_MINUTES = 1_000_000;

interface Watched {
  /** The time of the latest heartbeat, leave or sample. */
  seenMs: number;
  /** When everyone who sent a heartbeat through this process will be offline. The room is not watched after that. */
  untilMs: number;
  /** When the first user whom no count has included yet goes offline. Infinity if there is no such user. */
  countByMs: number;
  countedForLeaveMs: number;
  /** The counts that are in progress. */
  counting: Promise<void>;
}

export function minuteOf(atMs: number): number {
  return Math.floor(atMs / MINUTE_MS);
}

/**
 * Records the history of the rooms that this process gets heartbeats for: the highest count of each minute. Counts gather in
 * memory and are saved on a timer, so that a heartbeat writes nothing to SQL.
 */
export class Recorder {
  readonly #store: Store;
  readonly #rooms: Rooms;
  readonly #onEmpty: (room: string) => void;
  readonly #watched = new Map<string, Watched>();
  readonly #unsaved = new Map<string, MinuteRow>();
  readonly #saveAll = coalesced(() => this.#save(Infinity));
  #repeating: Repeating | undefined;

  constructor(store: Store, rooms: Rooms, onEmpty: (room: string) => void) {
    this.#store = store;
    this.#rooms = rooms;
    this.#onEmpty = onEmpty;
  }

  /** Called before a heartbeat that lasts until `untilMs`. */
  beforeHeartbeat(room: string, nowMs: number, untilMs: number): Promise<void> {
    const watched = this.#watched.get(room) ?? this.#watch(room, nowMs);
    const counting = this.#countPast(room, watched, nowMs);
    watched.untilMs = Math.max(watched.untilMs, untilMs);
    watched.countByMs = Math.min(watched.countByMs, untilMs);
    return counting;
  }

  async beforeLeave(room: string, nowMs: number): Promise<void> {
    const watched = this.#watched.get(room);
    if (!watched) return;
    if (watched.countByMs < Infinity && nowMs - watched.countedForLeaveMs >= LEAVE_SAMPLE_MS) {
      watched.countByMs = nowMs;
      watched.countedForLeaveMs = nowMs;
    }
    await this.#countPast(room, watched, nowMs);
  }

  /** Brings a room's history up to date before it is read. If Redis is down, the present minute may be missing. */
  async record(room: string): Promise<void> {
    await this.#sample(room).catch(this.#store.onError);
    await this.#saveAll();
  }

  async stop(): Promise<void> {
    await this.#repeating?.stop();
    await this.#sampleAll().catch(this.#store.onError);
    await this.#saveAll().catch(this.#store.onError);
  }

  #watch(room: string, nowMs: number): Watched {
    if (this.#watched.size >= limits.roomsPerProcess) {
      throw new DaybitError(
        'overloaded',
        `One process serves at most ${limits.roomsPerProcess} rooms at a time. Use fewer.`,
      );
    }
    this.#repeating ??= repeat(() => this.#sampleAndSave(), {
      pauseMs: SAMPLE_MS,
      onError: this.#store.onError,
      keepAlive: false,
    });
    return added(this.#watched, room, {
      seenMs: nowMs,
      untilMs: nowMs,
      countByMs: Infinity,
      countedForLeaveMs: -Infinity,
      counting: Promise.resolve(),
    });
  }

  async #sampleAndSave(): Promise<void> {
    await this.#sampleAll().catch(this.#store.onError);
    await this.#save(minuteOf(this.#store.nowMs()));
  }

  async #sampleAll(): Promise<void> {
    for (const rooms of chunksOf([...this.#watched.keys()], SAMPLED_AT_ONCE))
      await Promise.all(rooms.map((room) => this.#sample(room)));
  }

  async #sample(room: string): Promise<void> {
    const watched = this.#watched.get(room);
    const nowMs = this.#store.nowMs();
    if (!watched || this.#store.clock.isWrong) return;
    await this.#countPast(room, watched, nowMs);
    await this.#count(room, nowMs);
    if (watched.untilMs > nowMs || this.#watched.get(room) !== watched) return;
    this.#watched.delete(room);
    this.#onEmpty(room);
  }

  /**
   * Counts the room as it was until now, if a minute has ended or a user could go offline without ever being counted. A
   * heartbeat or a leave waits for this, since it would otherwise change the counts of minutes that are already over.
   */
  #countPast(room: string, watched: Watched, nowMs: number): Promise<void> {
    const { seenMs } = watched;
    watched.seenMs = Math.max(seenMs, nowMs);
    if (minuteOf(nowMs) > minuteOf(seenMs) || watched.countByMs <= nowMs) {
      watched.countByMs = Infinity;
      // If Redis fails here, so does the heartbeat, leave or sample that follows, and that reports the error.
      watched.counting = watched.counting.then(() => this.#countMinutes(room, seenMs, nowMs)).catch(() => {});
    }
    return watched.counting;
  }

  async #countMinutes(room: string, seenMs: number, nowMs: number): Promise<void> {
    let users = await this.#count(room, seenMs);
    for (let minute = minuteOf(seenMs) + 1; users > 0 && minute <= minuteOf(nowMs); minute++) {
      users = await this.#count(room, minute * MINUTE_MS);
    }
  }

  async #count(room: string, atMs: number): Promise<number> {
    const users = await this.#rooms.count(room, atMs);
    const minute = minuteOf(atMs);
    const name = `${room} ${minute}`;
    if (users > (this.#unsaved.get(name)?.users ?? 0)) this.#unsaved.set(name, { room, minute, users });
    if (this.#unsaved.size > UNSAVED_MINUTES) this.#unsaved.delete(this.#unsaved.keys().next().value as string);
    return users;
  }

  async #save(beforeMinute: number): Promise<void> {
    if (this.#store.clock.isWrong) return;
    // Sorted, so that processes lock the same rows in the same order.
    const due = [...this.#unsaved]
      .filter(([, { minute }]) => minute < beforeMinute)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    for (const part of chunksOf(due, LIST_SIZE)) {
      const minutes = part.map(([, row]) => row);
      await this.#store.db.transaction(async (tx) => raiseMinutes(tx, minutes));
      for (const [name, row] of part) if (this.#unsaved.get(name) === row) this.#unsaved.delete(name);
    }
  }
}
