import { SHARD_SLOTS, type Slot, shardOf, shardsFor } from '../formats/slots.js';
import { instantField, nameField, parse, parseUser, strict, userField, wholeNumber } from '../input/fields.js';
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
import type { PresenceMinute, PresenceRange, Room, RoomCount, RoomOptions } from './api.js';
import { LocalRooms } from './local-rooms.js';
import { minuteOf, Recorder } from './recorder.js';

const DEFAULT_TIMEOUT_SECONDS = 90;
const ROOMS_AT_ONCE = 100;
const LEAVES_AT_ONCE = 100;

const roomOptions = strict({ timeoutSeconds: wholeNumber(1, limits.presenceTimeoutSeconds).optional() });
const deviceOptions = strict({ device: userField.transform(String).optional() });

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

  /** Throws if the name or the options are wrong. */
  room(name: string, options: RoomOptions = {}): Room {
    const room = parse(nameField, name, 'room');
    const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = parse(roomOptions, options, 'options');
    const { clock, nowMs } = this.#store;
    return {
      heartbeat: async (user, options = {}) => {
        const { device = '' } = parse(deviceOptions, options, 'options');
        const slot = await this.#directory.register(parseUser(user));
        await clock.requireRight();
        const atMs = nowMs();
        await this.#recorder.beforeHeartbeat(room, atMs, onlineUntilMs(atMs, timeoutSeconds));
        await this.rooms.heartbeat(room, slot, device, timeoutSeconds, atMs);
      },
      leave: async (user, options = {}) => {
        const { device = null } = parse(deviceOptions, options, 'options');
        const slot = await this.#directory.find(parseUser(user));
        if (slot === null) return;
        await clock.requireRight();
        await this.#recorder.beforeLeave(room, nowMs());
        await this.rooms.leave(room, slot, device, nowMs());
      },
      count: () => this.rooms.count(room, nowMs()),
      isOnline: async (user) => {
        const slot = await this.#directory.find(parseUser(user));
        return slot !== null && this.rooms.has(room, slot, nowMs());
      },
      history: (range) => this.#history(room, range),
      peak: async (range) =>
        (await this.#history(room, range)).reduce<PresenceMinute | null>(
          (peak, next) => (next.users > (peak?.users ?? 0) ? next : peak),
          null,
        ),
    };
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

  /** Their users would show as others. One who has been given such a slot since is back with their next heartbeat. */
  async #dropSlots({ from, below }: LostSlots): Promise<void> {
    if (from >= below) return;
    await this.#inEachRoom(async (room, atMs) => {
      for (const shard of shardsFor(below).slice(shardOf(from))) {
        const online = Array.from(
          await this.rooms.offsets(room, shard, atMs),
          (offset) => shard * SHARD_SLOTS + offset,
        );
        const lost = online.filter((slot) => slot >= from && slot < below) as Slot[];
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

  async #history(room: string, range: PresenceRange): Promise<PresenceMinute[]> {
    const { timeZone } = this.#store.catalogs.current.settings;
    const [from, to] = [range?.from, range?.to].map((value) => (typeof value === 'string' ? readDay(value) : null));
    const bound = (field: keyof PresenceRange): number => {
      const day = field === 'from' ? from : to;
      if (typeof day !== 'number') return parse(instantField, range?.[field], field);
      return field === 'from' ? startOfDayMs(day, timeZone) : startOfDayMs(plus(day, 1), timeZone) - 1;
    };
    const fromMs = bound('from');
    const toMs = bound('to');
    if (fromMs > toMs) throw invalid('from is after to. Swap them.');
    // Days are counted as days, because one on which the clocks go back has 25 hours.
    const days = typeof from === 'number' && typeof to === 'number' ? to - from + 1 : Infinity;
    if (Math.min(days, (toMs - fromMs) / DAY_MS) > limits.presenceHistoryDays) {
      throw invalid(`from and to span more than ${limits.presenceHistoryDays} days. Ask for the history in parts.`, {
        code: 'range_too_long',
        maxDays: limits.presenceHistoryDays,
      });
    }
    await this.#recorder.record(room);
    const minutes = await readMinutes(this.#store.db, room, minuteOf(fromMs), minuteOf(toMs));
    return minutes.map(({ minute, users }) => ({ at: new Date(minute * MINUTE_MS).toISOString(), users }));
  }
}
