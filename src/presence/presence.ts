// Who is online in which room. With Redis every process sees the same rooms; without it, each has its own.

import type { z } from 'zod';
import { type Slot, shardOf, shardsFor, slotInShard } from '../formats/slots.js';
import { requireAtMostDays } from '../input/report-range.js';
import { instantText, object, text, whole } from '../input/shapes.js';
import { chunksOf } from '../plumbing/collections.js';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { RedisRooms } from '../redis/rooms.js';
import { readMinutes } from '../sql/presence.js';
import type { Directory } from '../store/directory.js';
import type { LostSlots } from '../store/restores.js';
import type { Store } from '../store/store.js';
import { DAY_MS, MINUTE_MS, plus, readDay } from '../time/days.js';
import { onlineUntilMs, type Rooms } from '../time/presence-windows.js';
import { startOfDayMs } from '../time/zones.js';
import { LocalRooms } from './local-rooms.js';
import { minuteOf, Recorder } from './recorder.js';

const DEFAULT_TIMEOUT_SECONDS = 90;
const ROOMS_AT_ONCE = 100;
const LEAVES_AT_ONCE = 100;

/** Each end is an instant (a Date, or ISO text with an offset) or a day in the database's zone. */
export interface PresenceRange {
  from: Date | string;
  to: Date | string;
}

export const minuteShape = object({
  /** The start of the minute. */
  at: instantText,
  /** The highest count that was seen in it. */
  users: whole,
});
export interface PresenceMinute extends z.infer<typeof minuteShape> {}

export const roomCountShape = object({ room: text, users: whole });
export interface RoomCount extends z.infer<typeof roomCountShape> {}

export class Presence {
  readonly rooms: Rooms;
  readonly #store: Store;
  readonly #directory: Directory;
  readonly #recorder: Recorder;

  constructor(store: Store, directory: Directory) {
    const local = new LocalRooms();
    this.rooms = store.redis ? new RedisRooms(store.redis.connection) : local;
    this.#store = store;
    this.#directory = directory;
    this.#recorder = new Recorder(store, this.rooms, (room) => local.forget(room));
    store.restores.watch((lost) => this.#dropSlots(lost).catch(store.onError));
  }

  async heartbeat(room: string, user: string, device = '', timeoutSeconds = DEFAULT_TIMEOUT_SECONDS): Promise<void> {
    const slot = await this.#directory.register(user);
    await this.#store.clock.requireRight();
    const nowMs = this.#store.nowMs();
    await this.#recorder.beforeHeartbeat(room, nowMs, onlineUntilMs(nowMs, timeoutSeconds));
    await this.rooms.heartbeat(room, slot, device, timeoutSeconds, nowMs);
  }

  async leave(room: string, user: string, device?: string): Promise<void> {
    const slot = await this.#directory.find(user);
    if (slot === null) return;
    await this.#store.clock.requireRight();
    await this.#recorder.beforeLeave(room, this.#store.nowMs());
    await this.rooms.leave(room, slot, device ?? null, this.#store.nowMs());
  }

  async isOnline(room: string, user: string): Promise<boolean> {
    const slot = await this.#directory.find(user);
    return slot !== null && this.rooms.has(room, slot, this.#store.nowMs());
  }

  async history(room: string, { from, to }: PresenceRange): Promise<PresenceMinute[]> {
    const { timeZone } = this.#store.catalogs.current.settings;
    const fromDay = typeof from === 'string' ? readDay(from) : null;
    const toDay = typeof to === 'string' ? readDay(to) : null;
    const fromMs = fromDay === null ? new Date(from).getTime() : startOfDayMs(fromDay, timeZone);
    const toMs = toDay === null ? new Date(to).getTime() : startOfDayMs(plus(toDay, 1), timeZone) - 1;
    if (fromMs > toMs) throw invalid('from is after to. Swap them.');
    // A range of days is measured in days, because a day on which the clocks go back has 25 hours.
    const days = Math.min(
      fromDay === null || toDay === null ? Infinity : toDay - fromDay + 1,
      (toMs - fromMs) / DAY_MS,
    );
    requireAtMostDays(days, limits.presenceHistoryDays, 'Ask for the history in parts.');
    await this.#recorder.record(room);
    const minutes = await readMinutes(this.#store.db, room, minuteOf(fromMs), minuteOf(toMs));
    return minutes.map(({ minute, users }) => ({ at: new Date(minute * MINUTE_MS).toISOString(), users }));
  }

  /** Fullest first. */
  async occupied(): Promise<RoomCount[]> {
    const counts = await this.#inEachRoom(async (room, atMs) => ({ room, users: await this.rooms.count(room, atMs) }));
    return counts.filter(({ users }) => users > 0).sort((a, b) => b.users - a.users || (a.room < b.room ? -1 : 1));
  }

  async leaveEveryRoom(slot: Slot): Promise<void> {
    await this.#inEachRoom((room, atMs) => this.rooms.leave(room, slot, null, atMs));
  }

  stop(): Promise<void> {
    return this.#recorder.stop();
  }

  /**
   * After a restore, the slots that it lost are given to other users, who must not seem to be online. So those slots leave
   * every room. If one has a new user already, their next heartbeat brings them back.
   */
  async #dropSlots({ from, below }: LostSlots): Promise<void> {
    if (from >= below) return;
    await this.#inEachRoom(async (room, atMs) => {
      for (const shard of shardsFor(below).slice(shardOf(from))) {
        const online = Array.from(await this.rooms.offsets(room, shard, atMs), (offset) => slotInShard(shard, offset));
        const lost = online.filter((slot) => slot >= from && slot < below);
        for (const some of chunksOf(lost, LEAVES_AT_ONCE))
          await Promise.all(some.map((slot) => this.rooms.leave(room, slot, null, atMs)));
      }
    });
  }

  async #inEachRoom<Result>(visit: (room: string, atMs: number) => Promise<Result>): Promise<Result[]> {
    const atMs = this.#store.nowMs();
    const results: Result[] = [];
    for (const rooms of chunksOf(await this.rooms.names(atMs), ROOMS_AT_ONCE)) {
      results.push(...(await Promise.all(rooms.map((room) => visit(room, atMs)))));
    }
    return results;
  }
}
