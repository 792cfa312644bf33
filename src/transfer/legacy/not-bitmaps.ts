// Redis keeps bitmaps, counters, texts and HyperLogLogs all as strings, and any string can be read as bits. A few
// bytes of a real bitmap can look like text by chance, so the shorter a text is, the more else must speak for it.
import { isUtf8 } from 'node:buffer';
import type { Connection } from '../../redis/connection.js';
import { isStoredWhole } from '../../redis/foreign.js';
import { JAVA_MAGIC, startsWith } from './java-values.js';

/** From this length on, varied text is no chance. */
const PLAIN_TEXT_BYTES = 24;
const HYPERLOGLOGS = ['HYLL\0\0\0\0', 'HYLL\x01\0\0\0'].map((start) => Buffer.from(start));

export async function isCounter(redis: Connection, key: Buffer, bytes: Buffer): Promise<boolean> {
  return bytes.length <= 20 && /^-?\d+$/.test(bytes.toString('latin1')) && isStoredWhole(redis, key);
}

/**
 * What a string plainly is, such as "a HyperLogLog", or null if it may be a bitmap. `bytes` is its start. From
 * `shortestText` bytes on, text counts if it was not written bit by bit.
 */
export async function otherKindOf(
  redis: Connection,
  key: Buffer,
  bytes: Buffer,
  shortestText: number,
): Promise<string | null> {
  if (HYPERLOGLOGS.some((start) => startsWith(bytes, start)))
    return 'a HyperLogLog, which counts users and cannot name them';
  if (startsWith(bytes, JAVA_MAGIC)) return 'a serialized Java object';
  const text = bytes.toString('utf8', 0, 1024);
  if (/^(\[?\{"\w+":|\[("\w|\d+,\d+[,\]]))/.test(text)) return 'JSON';
  if (/^"?(\d{4}[-/]\d\d[-/]\d\d|(20\d{6}|1\d{9}|1\d{12})$)/.test(text)) return 'a date or a time';
  if (bytes.length < shortestText || !isUtf8(bytes) || /[^\P{Cc}\t\r\n]/u.test(text)) return null;
  const isLongAndVaried = bytes.length >= PLAIN_TEXT_BYTES && (new Set(text).size > 3 || /^[01]+$/.test(text));
  return isLongAndVaried || (await isStoredWhole(redis, key)) ? 'text' : null;
}
