import type { UserId } from '../input/fields.js';

export interface RoomOptions {
  /** How long a heartbeat keeps a user online. Default 90; a silent user may linger a third longer. */
  timeoutSeconds?: number;
}

/** Each end is an instant (a Date, or ISO text with an offset) or a day in the database's zone. */
export interface PresenceRange {
  from: Date | string;
  to: Date | string;
}

export interface PresenceMinute {
  /** The start of the minute. */
  at: string;
  /** The highest count that was seen in it. */
  users: number;
}

/** Who is online in one room. With Redis every process sees the same room; without it, only its own. */
export interface Room {
  heartbeat(user: UserId, options?: { device?: string }): Promise<void>;
  /** Without a device, all of the user's devices leave. */
  leave(user: UserId, options?: { device?: string }): Promise<void>;
  count(): Promise<number>;
  isOnline(user: UserId): Promise<boolean>;
  /** The minutes in which anyone was online, oldest first. */
  history(range: PresenceRange): Promise<PresenceMinute[]>;
  /** The first minute with the highest count, or null if nobody was online. */
  peak(range: PresenceRange): Promise<PresenceMinute | null>;
}

export interface RoomCount {
  room: string;
  users: number;
}
