// A SQLite file holds every balance and the secret that signs tokens, and SQLite would let all users of the machine read it.
import { chmodSync, closeSync, openSync, statSync } from 'node:fs';

const OWNER_ONLY = 0o600;
const OWNER_AND_GROUP = 0o660;

/** SQLite gives its log and its shared memory the mode of the file. */
export function createPrivately(path: string): void {
  try {
    // A file that exists must not be opened: closing it would end the locks that this process holds on it.
    closeSync(openSync(path, 'wx', OWNER_ONLY));
  } catch {
    // It exists, or SQLite is about to say why it cannot.
  }
}

/** For files that were made in another way. SQLite never lets a group write by itself, so a group that may was meant to. */
export function closeToOthers(path: string): void {
  for (const file of [path, `${path}-wal`, `${path}-shm`]) {
    try {
      const { mode } = statSync(file);
      if (mode & 0o007) chmodSync(file, mode & (mode & 0o020 ? OWNER_AND_GROUP : OWNER_ONLY));
    } catch {
      // There is no such file, or it is another user's, whose own process will close it.
    }
  }
}
