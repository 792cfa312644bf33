// Most answers are a few hundred bytes of plain data. This writes those in about half the time that JSON.stringify takes,
// and since it gives up on anything larger, their size needs no check of its own.

const MOST_BYTES = 4096;
/** What a function below gives, in place of the next position, for a value that is too large or is no plain data. */
const GIVEN_UP = MOST_BYTES;

/** A byte that is set past the end is dropped, so only loops need to check their position. */
const bytes = Buffer.alloc(MOST_BYTES);

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

function writeAscii(text: string, at: number): number {
  for (let index = 0; index < text.length; index++) bytes[at++] = text.charCodeAt(index);
  return at;
}

function writeEscaped(text: string, at: number): number {
  const json = JSON.stringify(text);
  return at + Buffer.byteLength(json) < MOST_BYTES ? at + bytes.write(json, at) : GIVEN_UP;
}

function writeText(text: string, start: number): number {
  const { length } = text;
  if (start + length >= MOST_BYTES) return GIVEN_UP;
  let at = start;
  bytes[at++] = QUOTE;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) return writeEscaped(text, start);
    bytes[at++] = code;
  }
  bytes[at++] = QUOTE;
  return at;
}

function writeList(list: unknown[], at: number): number {
  bytes[at++] = OPEN_LIST;
  for (let index = 0; index < list.length; index++) {
    if (index > 0) bytes[at++] = COMMA;
    at = writeValue(list[index], at);
    if (at >= MOST_BYTES) return GIVEN_UP;
  }
  bytes[at++] = CLOSE_LIST;
  return at;
}

function writeObject(object: Record<string, unknown>, at: number): number {
  bytes[at++] = OPEN_OBJECT;
  const firstAt = at;
  for (const key in object) {
    const value = object[key];
    if (value === undefined) continue;
    if (at > firstAt) bytes[at++] = COMMA;
    at = writeText(key, at);
    bytes[at++] = COLON;
    at = writeValue(value, at);
    if (at >= MOST_BYTES) return GIVEN_UP;
  }
  bytes[at++] = CLOSE_OBJECT;
  return at;
}

function writeValue(value: unknown, at: number): number {
  if (at >= MOST_BYTES) return GIVEN_UP;
  if (typeof value === 'string') return writeText(value, at);
  if (typeof value === 'number') return writeAscii(Number.isFinite(value) ? `${value}` : 'null', at);
  if (typeof value === 'boolean') return writeAscii(value ? 'true' : 'false', at);
  if (value === null) return writeAscii('null', at);
  if (Array.isArray(value)) return writeList(value, at);
  return value?.constructor === Object ? writeObject(value as Record<string, unknown>, at) : GIVEN_UP;
}

/** Exactly what JSON.stringify gives. Null if that has 4 KiB or more, or if the value holds anything but plain data. */
export function smallJson(value: unknown): string | null {
  const end = writeValue(value, 0);
  return end < MOST_BYTES ? bytes.toString('utf8', 0, end) : null;
}
