import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, read, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { DaybitError, messageOf } from '../plumbing/errors.js';

/** A range of a file's bytes. */
export interface Extent {
  position: number;
  bytes: number;
}

/** Runs a write to a temporary file. If it fails, the error says what to do. */
export function writingTemporarily<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (cause) {
    const advice = 'Nothing was imported. Set TMPDIR to a writable folder with free space.';
    throw new DaybitError('unavailable', `Cannot write a temporary file: ${messageOf(cause)}. ${advice}`, { cause });
  }
}

/** Its name is removed as soon as it is open, so that even a process that is killed leaves no file behind. */
export class TemporaryFile {
  readonly descriptor: number;
  size = 0;

  constructor() {
    const path = join(tmpdir(), `daybit-import-${randomUUID()}`);
    this.descriptor = writingTemporarily(() => openSync(path, 'ax+', 0o600));
    unlinkSync(path);
  }

  append(bytes: Uint8Array): Extent {
    writingTemporarily(() => appendFileSync(this.descriptor, bytes));
    this.size += bytes.length;
    return { position: this.size - bytes.length, bytes: bytes.length };
  }

  async read({ position, bytes }: Extent): Promise<Buffer> {
    return (await promisify(read)(this.descriptor, Buffer.alloc(bytes), 0, bytes, position)).buffer;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
