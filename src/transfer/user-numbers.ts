import { randomInt } from 'node:crypto';
import { limits } from '../plumbing/limits.js';

/** No id holds a control character, so this one can end each. */
const END = '\n';
const END_BYTE = END.charCodeAt(0);
const FIRST_CAPACITY = 64;

export function usersIn(bytes: Buffer): string[] {
  return bytes.toString().split(END);
}

/**
 * Numbers users from 0, in the order in which they first come. It is a hash table over the bytes of their ids. A `Map` of a
 * million strings would take three times the memory, and V8 lets garbage grow to a multiple of what its heap holds.
 */
export class UserNumbers {
  size = 0;
  /** Random, so that nobody can choose ids that collide. */
  readonly #seed = randomInt(2 ** 31);
  #bytes = Buffer.allocUnsafe(2 * limits.userBytes);
  /** Where each user's id starts, and then where the next will. */
  #starts = new Uint32Array(FIRST_CAPACITY + 1);
  /** Pairs of a hash and its user's number plus 1, which is 0 in a free pair. At most half of the pairs are used. */
  #pairs = new Int32Array(4 * FIRST_CAPACITY);

  get byteCount(): number {
    return this.#starts[this.size] as number;
  }

  numberOf(user: string): number {
    if (this.size === this.#starts.length - 1) this.#grow();
    const start = this.byteCount;
    if (start + 3 * user.length >= this.#bytes.length) {
      const larger = Buffer.allocUnsafe(2 * (start + 3 * user.length));
      this.#bytes.copy(larger, 0, 0, start);
      this.#bytes = larger;
    }
    const end = start + this.#bytes.write(user, start);
    this.#bytes[end] = END_BYTE;
    const hash = this.#hashOf(start, end);
    const pairs = this.#pairs;
    let at = hash & (pairs.length - 2);
    for (; pairs[at + 1] !== 0; at = (at + 2) & (pairs.length - 2)) {
      const number = (pairs[at + 1] as number) - 1;
      if (pairs[at] === hash && this.#hasBytes(number, start, end)) return number;
    }
    pairs[at] = hash;
    pairs[at + 1] = this.size + 1;
    this.#starts[this.size + 1] = end + 1;
    return this.size++;
  }

  /** The ids of up to `count` users from a number on, for `usersIn`. The bytes change after `clear`. */
  bytesOf(first: number, count: number): Buffer {
    return this.#bytes.subarray(this.#starts[first], (this.#starts[Math.min(first + count, this.size)] as number) - 1);
  }

  clear(): void {
    this.size = 0;
    this.#pairs.fill(0);
  }

  #hashOf(start: number, end: number): number {
    let hash = this.#seed;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ (this.#bytes[at] as number), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  /** It compares the `END` too, so an id does not match a longer one that begins with it. */
  #hasBytes(number: number, start: number, end: number): boolean {
    const distance = (this.#starts[number] as number) - start;
    for (let at = start; at <= end; at++) if (this.#bytes[at] !== this.#bytes[at + distance]) return false;
    return true;
  }

  #grow(): void {
    const [starts, old] = [this.#starts, this.#pairs];
    this.#starts = new Uint32Array(2 * this.size + 1);
    this.#starts.set(starts);
    const pairs = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let at = (old[from] as number) & (pairs.length - 2);
      while (pairs[at + 1] !== 0) at = (at + 2) & (pairs.length - 2);
      pairs[at] = old[from] as number;
      pairs[at + 1] = old[from + 1] as number;
    }
    this.#pairs = pairs;
  }
}
