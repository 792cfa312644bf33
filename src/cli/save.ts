import { createWriteStream } from 'node:fs';
import { lstat, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';

/** The file gets its name only when it is whole, so that a failure leaves an earlier export as it was. */
export async function save(pieces: AsyncIterable<string | Uint8Array>, path: string): Promise<void> {
  const writeTo = (file: string): Promise<void> =>
    /\.gz$/i.test(path)
      ? pipeline(pieces, createGzip(), createWriteStream(file))
      : pipeline(pieces, createWriteStream(file));
  // A link, a pipe or a device is written to, never replaced.
  if (
    await lstat(path).then(
      (found) => !found.isFile(),
      () => false,
    )
  )
    return writeTo(path);
  const partial = `${path}.${process.pid}.partial`;
  try {
    await writeTo(partial);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}
