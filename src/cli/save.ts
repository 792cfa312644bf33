import { randomUUID } from 'node:crypto';
import { lstat, open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { OWNER_ONLY } from '../plumbing/secrets.js';

/**
 * Writes a file that only its owner can read. It gets its name only when it is whole, so that a failure leaves an earlier
 * export as it was.
 */
export async function save(pieces: AsyncIterable<string | Uint8Array>, path: string): Promise<void> {
  async function writeTo(target: string): Promise<void> {
    const file = await open(target, 'w', OWNER_ONLY);
    try {
      // A link can lead to a file that exists, which keeps its mode when it is opened.
      if (target === path && (await file.stat()).isFile()) await file.chmod(OWNER_ONLY);
      const stream = file.createWriteStream();
      await (/\.gz$/i.test(path) ? pipeline(pieces, createGzip(), stream) : pipeline(pieces, stream));
    } finally {
      await file.close();
    }
  }
  // A link, a pipe or a device is written to, never replaced.
  const existing = await lstat(path).catch(() => null);
  if (existing && !existing.isFile()) return writeTo(path);
  const partial = `${path}.${randomUUID().slice(0, 8)}.partial`;
  try {
    await writeTo(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
