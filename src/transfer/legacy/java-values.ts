// Keys and set members as Spring's RedisTemplate writes them by default, in Java's serialization format.
import { isUtf8 } from 'node:buffer';

export const JAVA_MAGIC = Buffer.from('aced0005', 'hex');
/** Two bytes of length follow it, then the text. */
const STRING_START = Buffer.concat([JAVA_MAGIC, Buffer.from('t')]);

/** A boxed number's class is named after 8 bytes, and its value is at the end. */
const NUMBERS: [className: string, read: (bytes: Buffer) => number | bigint][] = [
  ['java.lang.Long', (bytes) => bytes.readBigInt64BE(bytes.length - 8)],
  ['java.lang.Integer', (bytes) => bytes.readInt32BE(bytes.length - 4)],
];

export function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}

/** For SCAN: the serialized strings that match `glob`. */
export function serializedGlob(glob: string): Buffer {
  return Buffer.concat([STRING_START, Buffer.from(`??${glob}`)]);
}

/** Null if the bytes are neither UTF-8, nor a serialized string or whole number. */
export function textOf(bytes: Buffer): string | null {
  const text = startsWith(bytes, STRING_START) ? bytes.subarray(STRING_START.length + 2) : bytes;
  if (isUtf8(text)) return text.toString();
  const number = NUMBERS.find(([name]) => startsWith(bytes, JAVA_MAGIC) && bytes.indexOf(name) === 8);
  return number ? String(number[1](bytes)) : null;
}
