import { SHARD_SLOTS, type Slot } from '../formats/slots.js';
import { getOrAdd, sum } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import { Bitmap } from '../store/bitmap.js';
import { onlineUntilMs, type Rooms } from '../time/presence-windows.js';

interface Window {
  users: Bitmap;
  /** Until when each device is online, for the users who have named one. */
  devices: Map<Slot, Map<string, number>>;
}

/** A room's windows, by the instant at which their users go offline. */
type Windows = Map<number, Window>;

/** The rooms of a process that has no Redis. Other processes do not see them. */
export class LocalRooms implements Rooms {
  readonly #rooms = new Map<string, Windows>();

  async heartbeat(room: string, slot: Slot, device: string, timeoutSeconds: number, nowMs: number): Promise<void> {
    this.#change(room, slot, nowMs, (devices) => {
      devices.set(device, Math.max(onlineUntilMs(nowMs, timeoutSeconds), devices.get(device) ?? 0));
    });
  }

  async leave(room: string, slot: Slot, device: string | null, nowMs: number): Promise<void> {
    this.#change(room, slot, nowMs, (devices) => (device === null ? devices.clear() : devices.delete(device)));
  }

  async has(room: string, slot: Slot, atMs: number): Promise<boolean> {
    return this.#live(room, atMs).some((users) => users.has(slot));
  }

  async count(room: string, atMs: number): Promise<number> {
    return sum(this.#live(room, atMs).map(({ size }) => size));
  }

  async offsets(room: string, shard: number, atMs: number): Promise<Uint32Array> {
    const first = shard * SHARD_SLOTS;
    const users = Bitmap.orMany(this.#live(room, atMs)).andInPlace(Bitmap.fromRange(first, first + SHARD_SLOTS));
    return users.toUint32Array().map((slot) => slot - first);
  }

  async names(atMs: number): Promise<string[]> {
    return [...this.#rooms.keys()].filter((room) => this.#live(room, atMs).length > 0);
  }

  /** Frees a room that everyone has left or fallen silent in. */
  forget(room: string): void {
    this.#rooms.delete(room);
  }

  #live(room: string, atMs: number): Bitmap[] {
    return [...(this.#rooms.get(room) ?? [])].filter(([untilMs]) => untilMs > atMs).map(([, { users }]) => users);
  }

  /** Takes a user out of their window, changes their devices, and puts them in the window of the device that lasts longest. */
  #change(room: string, slot: Slot, nowMs: number, change: (devices: Map<string, number>) => void): void {
    const windows: Windows = this.#rooms.get(room) ?? new Map();
    let devices = new Map<string, number>();
    for (const [untilMs, window] of windows) {
      if (untilMs <= nowMs) windows.delete(untilMs);
      else if (window.users.delete(slot)) devices = window.devices.get(slot) ?? devices.set('', untilMs);
      window.devices.delete(slot);
    }
    change(devices);

    const live = [...devices].filter(([, untilMs]) => untilMs > nowMs).sort(([, a], [, b]) => b - a);
    const [latest] = live;
    if (!latest) return;
    const window = getOrAdd(windows, latest[1], () => ({ users: new Bitmap(), devices: new Map() }));
    window.users.add(slot);
    if (live.length > 1 || latest[0] !== '') window.devices.set(slot, new Map(live.slice(0, limits.devicesPerUser)));
    this.#rooms.set(room, windows);
  }
}
