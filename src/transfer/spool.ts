import { chunksByWeight } from '../plumbing/collections.js';
import { type Extent, TemporaryFile } from './temporary-file.js';
import type { UserDays } from './user-days.js';
import { UserNumbers, usersIn } from './user-numbers.js';

/** The rows and the ids that are held in memory. Beyond these, they go to a temporary file. */
const HELD_ROWS = 2 ** 19;
const HELD_USERS = 2 ** 20;
const HELD_ID_BYTES = 80 * 2 ** 20;
const USERS_PER_BLOCK = 2 ** 14;
const SORTED_BYTES = 16 * 2 ** 20;
/** Every value is below this, so a row fits in one number: its user's index times this, plus its value. */
export const SPOOL_VALUES = 2 ** 20;

/** Users with consecutive indexes, whose rows are few enough to be sorted in memory. */
interface Block {
  /** Null while their ids are held. */
  writtenUsers: Extent | null;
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
  readonly #held = new UserNumbers();
  /** How many users came before those who are held. */
  #forgotten = 0;
  /** A user's rows often come together, and then need only one look-up. */
  #latestUser: string | null = null;
  #latestIndex = 0;
  readonly #blocks: Block[] = [];
  #heldRows = 0;
  #file: TemporaryFile | undefined;

  /** Exact while all are held. Beyond that, a user whose rows lie far apart counts again. */
  get users(): number {
    return this.#forgotten + this.#held.size;
  }

  add(user: string, value: number): void {
    if (user !== this.#latestUser) {
      const { size, byteCount } = this.#held;
      if (size % USERS_PER_BLOCK === 0 && (size >= HELD_USERS || byteCount >= HELD_ID_BYTES)) this.#forgetUsers();
      this.#latestIndex = this.#forgotten + this.#held.numberOf(user);
      this.#latestUser = user;
    }
    const index = this.#latestIndex;
    const number = Math.floor(index / USERS_PER_BLOCK);
    this.#blocks[number] ??= { writtenUsers: null, heldRows: [], writtenRows: [] };
    this.#blocks[number].heldRows.push(index * SPOOL_VALUES + value);
    if (++this.#heldRows >= HELD_ROWS) this.#writeRows();
  }

  /** The users in the order in which they first came. They come some thousand at a time, to save a promise for each. */
  async *groups(): AsyncGenerator<Iterable<UserDays>> {
    if (this.#file) this.#writeRows();
    for (const [number, block] of this.#blocks.entries()) {
      const written = block.writtenUsers && (await this.#file?.read(block.writtenUsers));
      const users = usersIn(written ?? this.#heldUsersOf(number));
      for await (const rows of this.#sortedRowsOf(block)) yield groupsIn(rows, users);
    }
  }

  close(): void {
    this.#file?.close();
  }

  #heldUsersOf(block: number): Buffer {
    return this.#held.bytesOf(block * USERS_PER_BLOCK - this.#forgotten, USERS_PER_BLOCK);
  }

  #append(bytes: Buffer): Extent {
    this.#file ??= new TemporaryFile();
    return this.#file.append(bytes);
  }

  #writeRows(): void {
    for (const block of this.#blocks) {
      if (block.heldRows.length === 0) continue;
      block.writtenRows.push(this.#append(Buffer.from(Float64Array.from(block.heldRows).buffer)));
      block.heldRows = [];
    }
    this.#heldRows = 0;
  }

  /** Every block must be full, so that none gains a user after its users were written. */
  #forgetUsers(): void {
    for (const [number, block] of this.#blocks.entries())
      block.writtenUsers ??= this.#append(this.#heldUsersOf(number));
    this.#forgotten += this.#held.size;
    this.#held.clear();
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
