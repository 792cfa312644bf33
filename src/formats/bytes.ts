import { damaged } from '../plumbing/errors.js';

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
    this.#reserve(8);
    let rest = value;
    // `|` works on the lowest 32 bits of even a large number, and the buffer stores only the lowest 8 of the result.
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.#bytes[this.#length++] = rest | 128;
    this.#bytes[this.#length++] = rest;
  }

  signed(value: number): void {
    this.unsigned(value < 0 ? -2 * value - 1 : 2 * value);
  }

  /** A count, then the numbers. */
  signedList(values: readonly number[]): void {
    this.unsigned(values.length);
    // With `for of`, V8 would allocate an object for each number above 2^31.
    for (let index = 0; index < values.length; index++) this.signed(values[index] as number);
  }

  text(value: string): void {
    const length = Buffer.byteLength(value);
    this.unsigned(length);
    this.#reserve(length);
    this.#length += this.#bytes.write(value, this.#length);
  }

  finish(): Buffer {
    return this.#bytes.subarray(0, this.#length);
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
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined || scale > 2 ** 56) throw damagedRecord();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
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
