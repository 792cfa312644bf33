// A SQLite file holds every balance and the secret that signs tokens, and SQLite would let all users of the machine read it.
import { chmodSync, closeSync, openSync, statSync } from 'node:fs';
import { OWNER_ONLY } from '../plumbing/secrets.js';

const OWNER_AND_GROUP = 0o660;

/** Makes an empty file that only its owner can read. SQLite gives its log and its shared memory the same mode. */
export function createPrivately(path: string): void {
  try {
    // A file that exists must not be opened: closing it would end the locks that this process holds on it.
    closeSync(openSync(path, 'wx', OWNER_ONLY));
  } catch {
    // It exists, or SQLite is about to say why it cannot.
  }
}

/** For files that exist already. SQLite never lets a group write, so if the group may, someone meant that and it stays. */
export function closeToOthers(path: string): void {
  for (const file of [path, `${path}-wal`, `${path}-shm`]) {
    try {
      const { mode } = statSync(file);
      if (mode & 0o007) chmodSync(file, mode & (mode & 0o020 ? OWNER_AND_GROUP : OWNER_ONLY));
    } catch {
      // There is no such file, or it is another user's, whose own process will change its mode.
    }
  }
}
