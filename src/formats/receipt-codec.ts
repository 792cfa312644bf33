// The bytes of a receipt, which are the same in a member's row and in the table of receipts.

import { type EpochDay, FIRST_DAY } from '../time/days.js';
import { ByteReader, ByteWriter } from './bytes.js';
import { readDay, writeDay } from './member-fields.js';
import type { Slot } from './slots.js';
import type { Receipt } from './stored-member.js';

const RECEIPT = { recorded: 1, sinceFormat4: 2, guest: 4 } as const;

export function writeReceipt(out: ByteWriter, receipt: Receipt): void {
  out.text(receipt.key);
  out.text(receipt.call);
  out.unsigned(receipt.expiresMs);
  const guest = receipt.entry?.guest;
  out.unsigned(
    (receipt.outcome === 'recorded' ? RECEIPT.recorded : 0) |
      (receipt.predatesFormat4 ? 0 : RECEIPT.sinceFormat4) |
      (guest === undefined ? 0 : RECEIPT.guest),
  );
  writeDay(out, receipt.day, FIRST_DAY);
  out.unsigned(receipt.entry?.version ?? 0);
  if (receipt.entry) out.unsigned(receipt.entry.day);
  if (guest !== undefined) out.unsigned(guest);
}

export function readReceipt(from: ByteReader): Receipt {
  const key = from.text();
  const call = from.text();
  const expiresMs = from.unsigned();
  const present = from.unsigned();
  const outcome = present & RECEIPT.recorded ? 'recorded' : 'duplicate';
  const day = readDay(from, FIRST_DAY);
  const version = from.unsigned();
  const entry: Receipt['entry'] = version ? { version, day: from.unsigned() as EpochDay } : null;
  if (entry && present & RECEIPT.guest) entry.guest = from.unsigned() as Slot;
  return { key, call, expiresMs, outcome, day, entry, predatesFormat4: !(present & RECEIPT.sinceFormat4) };
}

export function encodeReceipt(receipt: Receipt): Buffer {
  const out = new ByteWriter(64);
  writeReceipt(out, receipt);
  return out.finish();
}

export function decodeReceipt(bytes: Buffer): Receipt {
  return readReceipt(new ByteReader(bytes));
}
