// The folder that outlasts a run: MariaDB's data, and a file that says how far the benchmark has come.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const GB = 2 ** 30;
export const LEFT_FREE_BYTES = 15 * GB;
const PROGRESS = 'hundred-million.json';

const NO_PROGRESS = {
  /** The users who are imported. While a call is under way, `importingTo` is where it ends. */
  users: 0,
  importingTo: 0,
  /** What each call took, without those that had to be made again. */
  calls: [],
  /** How far measurements have got through the order in which they take users. */
  dealt: 0,
};

export const gigabytes = (bytes) => `${(bytes / GB).toFixed(2)} GB`;

/** MariaDB holds this file's lock for as long as it runs. */
export const lockOf = (folder) => join(folder, 'lock');

export const readProgress = (folder) => JSON.parse(readFileSync(join(folder, PROGRESS), 'utf8'));

/** A kill leaves the old file or the new one, and never half of one. */
export function saveProgress(folder, progress) {
  const path = join(folder, PROGRESS);
  writeFileSync(`${path}.new`, JSON.stringify(progress));
  renameSync(`${path}.new`, path);
}

/** The folder will be deleted, so it must be empty or this benchmark's own. */
export function claimFolder(folder) {
  mkdirSync(folder, { recursive: true });
  const names = readdirSync(folder);
  if (names.length === 0) saveProgress(folder, NO_PROGRESS);
  else if (!names.includes(PROGRESS)) throw new Error(`${folder} holds other files. Give an empty folder.`);
}

/** What may still be written. */
export function spareBytes(folder) {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize - LEFT_FREE_BYTES;
}

export function deleteFolder(folder) {
  execFileSync('flock', [lockOf(folder), 'true']);
  rmSync(folder, { recursive: true });
  console.log(`\nDeleted ${folder}.`);
}
