import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DaybitError, messageOf } from '../plumbing/errors.js';

export function cannotSpill(cause: unknown): never {
  const cure = 'Nothing was imported. Set TMPDIR to a writable folder with free space.';
  throw new DaybitError('unavailable', `Cannot write a temporary file: ${messageOf(cause)}. ${cure}`, { cause });
}

/** A file to append to and read from. It has no name, so it goes when it is closed or the process ends. */
export async function openTemporaryFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `daybit-import-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600).catch(cannotSpill);
  await unlink(path);
  return file;
}
