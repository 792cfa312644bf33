import { realpathSync, statSync } from 'node:fs';
import { NothingWritten } from '../plumbing/errors.js';

const LOOK_EVERY_MS = 500;

/**
 * A process keeps the file that it opened, also after a backup has been moved into its place. What it then wrote would be
 * gone when it ends. This gives a function that throws once the path leads to another file. Opening the new file is no
 * cure: it may be half copied, or lie beside the old file's log.
 */
export function watchForReplacement(path: string): () => void {
  const realPath = realpathSync(path);
  const { ino } = statSync(realPath, { bigint: true });
  let lookAtMs = 0;
  return () => {
    if (performance.now() < lookAtMs) return;
    if (statSync(realPath, { bigint: true, throwIfNoEntry: false })?.ino !== ino) {
      const cure = "Restart this process. SQLite's `.restore` puts a backup back without that.";
      throw new NothingWritten('unavailable', `${path} was replaced or removed while open.`, cure);
    }
    lookAtMs = performance.now() + LOOK_EVERY_MS;
  };
}
