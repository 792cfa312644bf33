import type { FileHandle } from 'node:fs/promises';
import { chunksByWeight, getOrAdd } from '../plumbing/collections.js';
import { cannotSpill, openTemporaryFile } from './temporary-file.js';

/** Rows and ids that are held in memory. Beyond these they go to a temporary file. */
const HELD_ROWS = 2 ** 19;
const HELD_USERS = 2 ** 20;
const USERS_PER_PARTITION = 2 ** 14;
/** A row is one number: the user's index, then a value below this. */
const VALUES = 2 ** 20;

interface Extent {
  position: number;
  bytes: number;
}

interface Partition {
  rows: Extent[];
  users: string[] | Extent;
}

/**
 * Groups rows by user, in the order in which the users first come, in bounded memory. A user then takes one write
 * however their rows were scattered (or a few, past a million users or two million rows).
 */
export class Spool {
  readonly #partitions = new Map<number, Partition>();
  readonly #indexes = new Map<string, number>();
  #nextIndex = 0;
  #rows = new Float64Array(1024);
  #heldRows = 0;
  #file: FileHandle | undefined;
  #fileBytes = 0;

  /** Exact up to `HELD_USERS`. Beyond that, a user whose rows lie far apart counts again. */
  get users(): number {
    return this.#nextIndex;
  }

  /** `value` is a whole number below 2^20. Await the result if there is one. */
  add(user: string, value: number): Promise<void> | undefined {
    let index = this.#indexes.get(user);
    if (index === undefined) {
      index = this.#nextIndex++;
      // A copy, because a slice of a file's text would keep all of that text alive.
      const own = Buffer.from(user).toString();
      this.#indexes.set(own, index);
      (this.#partitionOf(index).users as string[]).push(own);
    }
    if (this.#heldRows === this.#rows.length) {
      const grown = new Float64Array(2 * this.#rows.length);
      grown.set(this.#rows);
      this.#rows = grown;
    }
    this.#rows[this.#heldRows++] = index * VALUES + value;
    return this.#heldRows >= HELD_ROWS || this.#indexes.size >= HELD_USERS ? this.#spill() : undefined;
  }

  /** Each user with their values, ascending. */
  async *groups(): AsyncGenerator<{ user: string; values: number[] }> {
    if (this.#file) await this.#spill();
    const held = this.#rows.subarray(0, this.#heldRows).sort();
    this.#indexes.clear();
    for (const [number, partition] of this.#partitions) {
      const users: string[] = Array.isArray(partition.users)
        ? partition.users
        : JSON.parse(String(await this.#read([partition.users])));
      for await (const rows of this.#file ? this.#rowsOf(partition) : [shareOf(held, number)]) {
        for (let next = 0; next < rows.length; ) {
          const index = Math.floor((rows[next] as number) / VALUES);
          const values: number[] = [];
          while ((rows[next] ?? Infinity) < (index + 1) * VALUES) values.push((rows[next++] as number) % VALUES);
          yield { user: users[index % USERS_PER_PARTITION] as string, values };
        }
      }
    }
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }

  #partitionOf(index: number): Partition {
    return getOrAdd(this.#partitions, Math.floor(index / USERS_PER_PARTITION), () => ({ rows: [], users: [] }));
  }

  async #spill(): Promise<void> {
    const held = this.#rows.subarray(0, this.#heldRows).sort();
    this.#heldRows = 0;
    const spillsUsers = this.#indexes.size >= HELD_USERS;
    for (const [number, partition] of this.#partitions) {
      if (!Array.isArray(partition.users)) continue;
      const rows = shareOf(held, number);
      if (rows.length > 0)
        partition.rows.push(await this.#write(Buffer.from(rows.buffer, rows.byteOffset, rows.byteLength)));
      if (spillsUsers) partition.users = await this.#write(Buffer.from(JSON.stringify(partition.users)));
    }
    if (spillsUsers) this.#indexes.clear();
  }

  async *#rowsOf({ rows }: Partition): AsyncGenerator<Float64Array> {
    for (const extents of chunksByWeight(rows, 32 * HELD_ROWS, ({ bytes }) => bytes)) {
      yield new Float64Array((await this.#read(extents)).buffer).sort();
    }
  }

  async #write(bytes: Buffer): Promise<Extent> {
    this.#file ??= await openTemporaryFile();
    await this.#file.appendFile(bytes).catch(cannotSpill);
    this.#fileBytes += bytes.length;
    return { position: this.#fileBytes - bytes.length, bytes: bytes.length };
  }

  async #read(extents: readonly Extent[]): Promise<Buffer> {
    const bytes = Buffer.allocUnsafeSlow(extents.reduce((total, extent) => total + extent.bytes, 0));
    let at = 0;
    for (const extent of extents)
      at += (await (this.#file as FileHandle).read(bytes, at, extent.bytes, extent.position)).bytesRead;
    return bytes;
  }
}

/** The sorted rows that belong to one partition. */
function shareOf(rows: Float64Array, partition: number): Float64Array {
  const startOf = (number: number): number => {
    let [low, high] = [0, rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((rows[middle] as number) < number * USERS_PER_PARTITION * VALUES) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return rows.subarray(startOf(partition), startOf(partition + 1));
}
