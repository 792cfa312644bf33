// A pack holds many rows of the ledger in one value. Each field is stored as its difference from a good guess, and the
// rows are laid out column by column. Most of what is left for deflate to store is the time of day.
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { getOrAdd } from '../plumbing/collections.js';
import { DAY_MS, type EpochDay, FIRST_DAY, plus } from '../time/days.js';
import { ByteReader, ByteWriter, damagedRecord } from './bytes.js';
import { FIRST_SLOT, type Slot, slotAfter } from './slots.js';

/** A row of `daybit_ledger`, without its source. A pack returns its JSON columns as exactly the same text. */
export interface PackedRow {
  filed_day: EpochDay;
  slot: Slot;
  version: number;
  previous_day: EpochDay | null;
  at_ms: number;
  written_ms: number | null;
  rules_version: number | null;
  day: EpochDay | null;
  kind: string;
  changes: string;
  details: string | null;
  note: string | null;
  booked_day: EpochDay | null;
  wallet_version: number | null;
}

type Cells = [
  slot: number,
  version: number,
  filedDay: number,
  previousDay: number | null,
  atMs: number,
  writtenMs: number | null,
  rulesVersion: number | null,
  day: number | null,
  kind: number,
  changes: number,
  details: number | null,
  note: number | null,
  bookedDay: number | null,
  walletVersion: number | null,
];
const COLUMNS: Cells['length'] = 14;

/** Differences of numbers below these are exact. Only a damaged row has a larger one. */
const NUMBER_BOUND = 2 ** 48;
const VERSION_BOUND = 2 ** 40;
const CHECKSUM_BYTES = 4;

/** What the first row is compared with. */
const START = { slot: FIRST_SLOT, version: 0, filed_day: FIRST_DAY, at_ms: 0, written_ms: 0 } as PackedRow;

export function canPack(row: PackedRow): boolean {
  const numbers = [
    row.previous_day,
    row.at_ms,
    row.written_ms,
    row.rules_version,
    row.day,
    row.booked_day,
    row.wallet_version,
  ];
  return row.version > 0 && row.version < VERSION_BOUND && numbers.every((n) => Math.abs(n ?? 0) < NUMBER_BOUND);
}

/** How far the real clock was from Daybit's. It is close to 0 unless the option `now` was given. */
function clockLagOf({ at_ms, written_ms }: PackedRow): number {
  return (written_ms ?? at_ms) - at_ms;
}

function cellsOf(row: PackedRow, before: PackedRow, indexOf: (text: string) => number): Cells {
  return [
    row.slot - before.slot,
    row.version - before.version,
    row.filed_day - before.filed_day,
    row.previous_day === null ? null : row.previous_day - (row.slot === before.slot ? before : row).filed_day,
    row.at_ms - row.filed_day * DAY_MS,
    row.written_ms === null ? null : clockLagOf(row) - clockLagOf(before),
    row.rules_version,
    row.day === null ? null : row.day - row.filed_day,
    indexOf(row.kind),
    indexOf(row.changes),
    row.details === null ? null : indexOf(row.details),
    row.note === null ? null : indexOf(row.note),
    row.booked_day === null ? null : row.booked_day - row.filed_day,
    row.wallet_version === null ? null : row.wallet_version - (before.wallet_version ?? 0),
  ];
}

/** The checksum also covers the pack's name, so that bytes which were put back into the wrong row are noticed. */
function withChecksum(name: string, bytes: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytes, crc32(name)));
  return Buffer.concat([checksum, bytes]);
}

function verified(name: string, stored: Buffer): Buffer {
  const bytes = stored.subarray(CHECKSUM_BYTES);
  if (bytes.length === 0 || stored.readUInt32LE() !== crc32(bytes, crc32(name))) throw damagedRecord();
  return bytes;
}

/** The rows keep their order. Sorted by slot and then by version, they take the least room. */
export function encodeRows(name: string, rows: readonly PackedRow[]): Buffer {
  const texts = new Map<string, number>();
  const indexOf = (text: string): number => getOrAdd(texts, text, () => texts.size);
  const table = rows.map((row, index) => cellsOf(row, rows[index - 1] ?? START, indexOf));

  const writer = new ByteWriter(2 * COLUMNS * rows.length);
  writer.unsigned(texts.size);
  for (const text of texts.keys()) writer.text(text);
  writer.unsigned(rows.length);
  for (let column = 0; column < COLUMNS; column++) {
    for (const cells of table) {
      const cell = cells[column] as number | null;
      // 0 stands for null, so the numbers from 0 up are moved by 1.
      writer.signed(cell === null ? 0 : cell + Number(cell >= 0));
    }
  }
  return withChecksum(name, deflateRawSync(writer.finish()));
}

export type RowFilter = (slot: Slot, filedDay: EpochDay) => boolean;

/** A user's page opens a pack for each recent day to get one row from each, so it builds only the rows that are wanted. */
export function decodeRows(name: string, stored: Buffer, isWanted?: RowFilter): PackedRow[] {
  const reader = new ByteReader(inflateRawSync(verified(name, stored)));
  const texts = reader.list(() => reader.text());
  const count = reader.unsigned();
  // A pack from before migration 5 ends without the last two columns, which then stay 0.
  const table = new Float64Array(COLUMNS * count);
  reader.signedInto(table);

  const rows: PackedRow[] = [];
  let { slot, version, filed_day: filedDay } = START;
  let [lagMs, walletVersion] = [0, 0];
  let index = 0;
  // The columns are numbered as in `Cells`.
  const has = (column: number): boolean => table[column * count + index] !== 0;
  const cell = (column: number): number => {
    const number = table[column * count + index] as number;
    return number > 0 ? number - 1 : number;
  };
  for (; index < count; index++) {
    const dayBefore = filedDay;
    slot = slotAfter(slot, cell(0));
    version += cell(1);
    filedDay = plus(filedDay, cell(2));
    lagMs = has(5) ? lagMs + cell(5) : 0;
    walletVersion = has(13) ? walletVersion + cell(13) : 0;
    if (isWanted && !isWanted(slot, filedDay)) continue;
    const atMs = filedDay * DAY_MS + cell(4);
    rows.push({
      filed_day: filedDay,
      slot,
      version,
      previous_day: has(3) ? plus(cell(0) === 0 ? dayBefore : filedDay, cell(3)) : null,
      at_ms: atMs,
      written_ms: has(5) ? atMs + lagMs : null,
      rules_version: has(6) ? cell(6) : null,
      day: has(7) ? plus(filedDay, cell(7)) : null,
      kind: texts[cell(8)] as string,
      changes: texts[cell(9)] as string,
      details: has(10) ? (texts[cell(10)] as string) : null,
      note: has(11) ? (texts[cell(11)] as string) : null,
      booked_day: has(12) ? plus(filedDay, cell(12)) : null,
      wallet_version: has(13) ? walletVersion : null,
    });
  }
  return rows;
}

/** The slots must be in rising order. */
export function encodeSlots(name: string, slots: readonly Slot[]): Buffer {
  const writer = new ByteWriter(2 * slots.length);
  for (const [index, slot] of slots.entries()) writer.unsigned(slot - (slots[index - 1] ?? FIRST_SLOT));
  return withChecksum(name, writer.finish());
}

export function decodeSlots(name: string, stored: Buffer): Slot[] {
  const reader = new ByteReader(verified(name, stored));
  const slots: Slot[] = [];
  for (let slot = FIRST_SLOT; !reader.done; slots.push(slot)) slot = slotAfter(slot, reader.unsigned());
  return slots;
}
