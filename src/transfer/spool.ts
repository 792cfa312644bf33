import { chunksByWeight } from '../plumbing/collections.js';
import { type Extent, TemporaryFile } from './temporary-file.js';
import type { UserDays } from './user-days.js';

/** The rows and the ids that are held in memory. Beyond these, they go to a temporary file. */
const HELD_ROWS = 2 ** 19;
const HELD_USERS = 2 ** 20;
const USERS_PER_BLOCK = 2 ** 14;
const SORTED_BYTES = 16 * 2 ** 20;
/** Every value is below this, so a row fits in one number: its user's index times this, plus its value. */
export const SPOOL_VALUES = 2 ** 20;

/** Users with consecutive indexes, whose rows are few enough to be sorted in memory. */
interface Block {
  users: string[] | Extent;
  heldRows: number[];
  writtenRows: Extent[];
}

function* groupsIn(sortedRows: Float64Array, usersOfBlock: readonly string[]): Generator<UserDays> {
  for (let next = 0; next < sortedRows.length; ) {
    const index = Math.floor((sortedRows[next] as number) / SPOOL_VALUES);
    const start = index * SPOOL_VALUES;
    const values: number[] = [];
    while ((sortedRows[next] ?? Infinity) < start + SPOOL_VALUES) values.push((sortedRows[next++] as number) - start);
    yield { user: usersOfBlock[index % USERS_PER_BLOCK] as string, values };
  }
}

/**
 * Groups rows by user in bounded memory, so that a user takes one write however their rows were scattered. Past a million
 * users, or two million rows in a block, a user can take a few. A temporary SQLite table could group them too, but its sort
 * would stop the whole process for seconds.
 */
export class Spool {
  /** Exact up to `HELD_USERS`. Beyond that, a user whose rows lie far apart counts again. */
  users = 0;
  readonly #indexes = new Map<string, number>();
  readonly #blocks: Block[] = [];
  #heldRows = 0;
  #file: TemporaryFile | undefined;

  add(user: string, value: number): void {
    const index = this.#indexes.get(user) ?? this.#addUser(user);
    this.#blocks[Math.floor(index / USERS_PER_BLOCK)]?.heldRows.push(index * SPOOL_VALUES + value);
    if (++this.#heldRows >= HELD_ROWS || this.#indexes.size >= HELD_USERS) this.#writeOut();
  }

  /** The users in the order in which they first came. They come some thousand at a time, to save a promise for each. */
  async *groups(): AsyncGenerator<Iterable<UserDays>> {
    if (this.#file) this.#writeOut();
    this.#indexes.clear();
    for (const block of this.#blocks) {
      const users: string[] = Array.isArray(block.users)
        ? block.users
        : JSON.parse(String(await this.#file?.read(block.users)));
      for await (const rows of this.#sortedRowsOf(block)) yield groupsIn(rows, users);
    }
  }

  close(): void {
    this.#file?.close();
  }

  #addUser(user: string): number {
    // The id is copied, because a slice of a file's text would keep all of that text in memory.
    const copy = Buffer.from(user).toString();
    if (this.users % USERS_PER_BLOCK === 0) this.#blocks.push({ users: [], heldRows: [], writtenRows: [] });
    ((this.#blocks.at(-1) as Block).users as string[]).push(copy);
    this.#indexes.set(copy, this.users);
    return this.users++;
  }

  #writeOut(): void {
    this.#file ??= new TemporaryFile();
    // `HELD_USERS` is a whole number of blocks, so no block gains a user after its users were written.
    const forgetsUsers = this.#indexes.size >= HELD_USERS;
    for (const block of this.#blocks) {
      if (!Array.isArray(block.users)) continue;
      block.writtenRows.push(this.#file.append(Buffer.from(Float64Array.from(block.heldRows).buffer)));
      block.heldRows = [];
      if (forgetsUsers) block.users = this.#file.append(Buffer.from(JSON.stringify(block.users)));
    }
    this.#heldRows = 0;
    if (forgetsUsers) this.#indexes.clear();
  }

  async *#sortedRowsOf({ heldRows, writtenRows }: Block): AsyncGenerator<Float64Array> {
    const file = this.#file;
    if (!file) return yield Float64Array.from(heldRows).sort();
    for (const extents of chunksByWeight(writtenRows, SORTED_BYTES, ({ bytes }) => bytes)) {
      const bytes = Buffer.concat(await Promise.all(extents.map((extent) => file.read(extent))));
      yield new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / Float64Array.BYTES_PER_ELEMENT).sort();
    }
  }
}
