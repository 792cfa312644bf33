// Keys and set members as the serializers of Java's and PHP's clients write them. Spring's default is Java's own format.

/** The bytes with which every serialized value starts, read as Latin-1. No UTF-8 text starts so. */
export const JAVA_MAGIC = '\xac\xed\0\x05';
/** Two bytes of length follow it, and then the text. */
const STRING_START = `${JAVA_MAGIC}t`;
/** Where a serialized object names its class. A `Long` or an `Integer` has its value at the end. */
const CLASS_NAME_AT = 8;
const JSON_STRING = /^"(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"$/u;
/** A number and a string from PHP's `serialize`, and a number that Jackson wrote with its class. */
const WRAPPED_ID = /^(?:i:(-?\d+);|s:\d+:"(.*)";|\["java\.lang\.(?:Long|Integer)",(-?\d+)\])$/s;

/** For SCAN: the serialized strings that match `glob`. */
export function serializedGlob(glob: string): Buffer {
  return Buffer.concat([Buffer.from(STRING_START, 'latin1'), Buffer.from(`??${glob}`)]);
}

/** Bytes that are neither UTF-8, nor a serialized string or whole number, give U+FFFD, which no imported id may have. */
export function textOf(bytes: Buffer): string {
  const start = bytes.toString('latin1', 0, 32);
  if (!start.startsWith(JAVA_MAGIC)) return bytes.toString();
  if (start.startsWith(STRING_START)) return textOf(bytes.subarray(STRING_START.length + 2));
  if (start.startsWith('java.lang.Long', CLASS_NAME_AT)) return String(bytes.readBigInt64BE(bytes.length - 8));
  if (start.startsWith('java.lang.Integer', CLASS_NAME_AT)) return String(bytes.readInt32BE(bytes.length - 4));
  return '\uFFFD';
}

/** The user that the text of a set's member stands for. */
export function userOf(text: string): string {
  return JSON_STRING.test(text) ? JSON.parse(text) : text.replace(WRAPPED_ID, '$1$2$3');
}
