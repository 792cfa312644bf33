import { Readable } from 'node:stream';
import { open } from '../support/storage.js';

/** An empty Daybit in Shanghai, on 1 June 2026. */
export const memory = (options = {}) =>
  open({ database: ':memory:', timeZone: 'Asia/Shanghai', now: () => new Date('2026-06-01T00:00:00Z'), ...options });

/** One byte at a time, so that every character and line end is split. */
export const bytesOf = (file) => Readable.from([...Buffer.from(file)].map((byte) => Buffer.of(byte)));

export async function exportedBytes(daybit, what, options = {}) {
  const pieces = [];
  for await (const piece of daybit.transfer.export(what, options)) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces);
}

export const exported = async (...args) => String(await exportedBytes(...args));

/** Every day as "user day", sorted. */
export async function daysIn(daybit) {
  const lines = (await exported(daybit, 'days', { format: 'jsonl' })).split('\n').filter(Boolean);
  return lines
    .map((line) => JSON.parse(line))
    .map(({ user, day }) => `${user} ${day}`)
    .sort();
}

/** Imports a file into an empty Daybit, and gives its days as "user MM-DD". */
export async function daysFrom(file, options = {}, rules = null) {
  const daybit = await memory();
  if (rules) await daybit.programs.put('daily', rules);
  await daybit.transfer.importFile(Readable.from([Buffer.from(file)]), options);
  return (await daysIn(daybit)).map((day) => day.replace(' 2026-', ' '));
}
