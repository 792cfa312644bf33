import { damaged } from '../plumbing/errors.js';

/** The most that a number takes. */
const NUMBER_BYTES = 8;

/** Gives the position after the number. */
function putUnsigned(bytes: Buffer, start: number, value: number): number {
  let at = start;
  let rest = value;
  // `|` works on the lowest 32 bits of even a large number, and the buffer stores only the lowest 8 of the result.
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes[at++] = rest | 128;
  bytes[at] = rest;
  return at + 1;
}

function withoutSign(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

/** Writes whole numbers seven bits to a byte, lowest first, so that the usual small ones take one byte. */
export class ByteWriter {
  #bytes: Buffer;
  #length = 0;

  constructor(expectedBytes: number) {
    this.#bytes = Buffer.allocUnsafe(expectedBytes);
  }

  get length(): number {
    return this.#length;
  }

  /** From 0 to 2^53. */
  unsigned(value: number): void {
    this.#reserve(NUMBER_BYTES);
    this.#length = putUnsigned(this.#bytes, this.#length, value);
  }

  signed(value: number): void {
    this.unsigned(withoutSign(value));
  }

  /** A count, then the numbers. */
  signedList(values: readonly number[]): void {
    this.unsigned(values.length);
    this.#reserve(NUMBER_BYTES * values.length);
    const bytes = this.#bytes;
    let at = this.#length;
    // With `for of`, V8 would allocate an object for each number above 2^31.
    for (let index = 0; index < values.length; index++)
      at = putUnsigned(bytes, at, withoutSign(values[index] as number));
    this.#length = at;
  }

  text(value: string): void {
    const length = Buffer.byteLength(value);
    this.unsigned(length);
    this.#reserve(length);
    this.#length += this.#bytes.write(value, this.#length);
  }

  /** What has been written, from `start` on. Later writes leave it as it is. */
  finish(start = 0): Buffer {
    return this.#bytes.subarray(start, this.#length);
  }

  #reserve(bytes: number): void {
    if (this.#length + bytes > this.#bytes.length)
      this.#bytes = Buffer.concat([this.#bytes], 2 * (this.#length + bytes));
  }
}

export class ByteReader {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  get done(): boolean {
    return this.#at >= this.#bytes.length;
  }

  unsigned(): number {
    const bytes = this.#bytes;
    for (let at = this.#at, value = 0, scale = 1; ; scale *= 128) {
      const byte = bytes[at++];
      if (byte === undefined || scale > 2 ** 56) throw damagedRecord();
      value += (byte & 127) * scale;
      if (byte >= 128) continue;
      this.#at = at;
      return value;
    }
  }

  /** An unsigned number. One that is not below `bound` means that the bytes are damaged. */
  below(bound: number): number {
    const value = this.unsigned();
    if (value >= bound) throw damagedRecord();
    return value;
  }

  signed(): number {
    const value = this.unsigned();
    return value & 1 ? -(value + 1) / 2 : value / 2;
  }

  /** Reads signed numbers until `values` is full or the bytes end. It is fast where most take one byte. */
  signedInto(values: Float64Array): void {
    const bytes = this.#bytes;
    let at = this.#at;
    for (let index = 0; index < values.length && at < bytes.length; index++) {
      const byte = bytes[at] as number;
      if (byte < 128) {
        values[index] = (byte >> 1) ^ -(byte & 1);
        at++;
      } else {
        this.#at = at;
        values[index] = this.signed();
        at = this.#at;
      }
    }
    this.#at = at;
  }

  /** Adds the numbers of a `signedList` to those given. */
  signedList(values: number[] = []): number[] {
    for (let left = this.unsigned(); left > 0; left--) values.push(this.signed());
    return values;
  }

  text(): string {
    const length = this.unsigned();
    this.#at += length;
    if (this.#at > this.#bytes.length) throw damagedRecord();
    return this.#bytes.toString('utf8', this.#at - length, this.#at);
  }

  /** A count, then that many items. */
  list<Item>(readItem: () => Item): Item[] {
    const count = this.unsigned();
    if (count > this.#bytes.length) throw damagedRecord();
    const items = new Array<Item>(count);
    for (let index = 0; index < count; index++) items[index] = readItem();
    return items;
  }
}

export function damagedRecord(): Error {
  return damaged('A stored record');
}
