import { Readable } from 'node:stream';
import { open } from '../support/storage.js';

/** An empty Daybit in Shanghai, on 1 June 2026. */
export const memory = (options = {}) =>
  open({ database: ':memory:', timeZone: 'Asia/Shanghai', now: () => new Date('2026-06-01T00:00:00Z'), ...options });

/** One byte at a time, so that every character and line end is split. */
export const bytesOf = (file) => Readable.from([...Buffer.from(file)].map((byte) => Buffer.of(byte)));

export async function exported(daybit, what, options = {}) {
  let text = '';
  for await (const piece of daybit.transfer.export(what, options)) text += piece;
  return text;
}

/** Every day as "user day", sorted. */
export async function daysIn(daybit) {
  const lines = (await exported(daybit, 'days', { format: 'jsonl' })).split('\n').filter(Boolean);
  return lines
    .map((line) => JSON.parse(line))
    .map(({ user, day }) => `${user} ${day}`)
    .sort();
}
