// Redis keeps bitmaps, counters, texts and HyperLogLogs all as strings, and any string can be read as bits. This finds the
// strings that plainly are no bitmaps. A few bytes of a real bitmap can look like text by chance, so a short text needs more
// proof than a long one.
import { isUtf8 } from 'node:buffer';
import type { Connection } from '../../redis/connection.js';
import { isStoredWhole } from '../../redis/foreign.js';
import { JAVA_MAGIC } from './serialized.js';

/** A bitmap of this length does not look like varied text by chance. */
const PLAIN_TEXT_BYTES = 24;
const HYPERLOGLOGS = ['HYLL\0\0\0\0', 'HYLL\x01\0\0\0'];

export async function isCounter(redis: Connection, key: Buffer, bytes: Buffer): Promise<boolean> {
  return bytes.length <= 20 && /^-?\d+$/.test(bytes.toString('latin1')) && isStoredWhole(redis, key);
}

/**
 * What a string plainly is, such as "a HyperLogLog", or null if it may be a bitmap. `bytes` is its start. From
 * `shortestText` bytes on, a string that reads as text is taken for text, unless Redis shows that it was set bit by bit.
 */
export async function otherKindOf(
  redis: Connection,
  key: Buffer,
  bytes: Buffer,
  shortestText: number,
): Promise<string | null> {
  const start = bytes.toString('latin1', 0, 8);
  if (HYPERLOGLOGS.includes(start)) return 'a HyperLogLog, which counts users and cannot name them';
  if (start.startsWith(JAVA_MAGIC)) return 'a serialized Java object';
  const text = bytes.toString('utf8', 0, 1024);
  if (/^(\[?\{"\w+":|\[("\w|\d+,\d+[,\]]))/.test(text)) return 'JSON';
  if (/^"?(\d{4}[-/]\d\d[-/]\d\d|(20\d{6}|1\d{9}|1\d{12})$)/.test(text)) return 'a date or a time';
  if (bytes.length < shortestText || !isUtf8(bytes) || /[^\P{Cc}\t\r\n]/u.test(text)) return null;
  const isLongAndVaried = bytes.length >= PLAIN_TEXT_BYTES && (new Set(text).size > 3 || /^[01]+$/.test(text));
  return isLongAndVaried || (await isStoredWhole(redis, key)) ? 'text' : null;
}
