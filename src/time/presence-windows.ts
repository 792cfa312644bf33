// Presence is kept in windows of a third of the timeout. A user is in the window of their latest heartbeat, and in no
// other, so the sum over the live windows is the count, and it does not dip when a new window begins.
const WINDOWS_PER_TIMEOUT = 3;

function windowAt(atMs: number, timeoutSeconds: number): number {
  return Math.floor((atMs * WINDOWS_PER_TIMEOUT) / (timeoutSeconds * 1000));
}

/** Oldest first. The last is the next window, which a process whose clock is ahead may already be using. */
export function liveWindows(atMs: number, timeoutSeconds: number): number[] {
  const oldest = windowAt(atMs, timeoutSeconds) - WINDOWS_PER_TIMEOUT;
  return Array.from({ length: WINDOWS_PER_TIMEOUT + 2 }, (_, index) => oldest + index);
}

/** When a user who is heard at `atMs`, and never again, goes offline. */
export function onlineUntilMs(atMs: number, timeoutSeconds: number): number {
  return Math.ceil(
    ((windowAt(atMs, timeoutSeconds) + WINDOWS_PER_TIMEOUT + 1) * timeoutSeconds * 1000) / WINDOWS_PER_TIMEOUT,
  );
}

/** Who is in which room. A heartbeat without a device has the device ''. */
export interface Rooms {
  heartbeat(room: string, slot: number, device: string, timeoutSeconds: number, nowMs: number): Promise<void>;
  /** A null device is all of them. */
  leave(room: string, slot: number, device: string | null, nowMs: number): Promise<void>;
  has(room: string, slot: number, atMs: number): Promise<boolean>;
  count(room: string, atMs: number): Promise<number>;
  offsets(room: string, shard: number, atMs: number): Promise<ArrayLike<number>>;
  /** The rooms that anyone may be in. */
  names(atMs: number): Promise<string[]>;
}
