// A statement's cursor carries a balance, which the next page believes, and places in programs that its holder may not
// reach. So it is sealed: nobody can read it or make one up, and it fits only the statement that gave it.

import { createCipheriv, createHmac, timingSafeEqual } from 'node:crypto';
import { ByteReader, ByteWriter } from '../formats/bytes.js';
import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { invalidField } from '../plumbing/errors.js';
import type { Settings } from '../sql/settings.js';
import type { EpochDay } from '../time/days.js';

/** How far a statement has been read. */
export interface StatementPlace {
  slot: Slot;
  /** After the newest of the entries that are still to come. */
  balance: number;
  /** By program: the entries that are older than this link are still to come. */
  before: Map<number, EntryLink>;
}

/** Says whose statement of what it is. */
export type Subject = readonly [program: number, user: string, asset: string];

const SEAL_BYTES = 16;

function keyFor({ tokenSecret }: Settings, use: 'seal' | 'cipher', subject: Subject): Buffer {
  return createHmac('sha256', tokenSecret)
    .update(JSON.stringify(['statement', use, ...subject]))
    .digest();
}

function sealOf(settings: Settings, subject: Subject, plain: Buffer): Buffer {
  return createHmac('sha256', keyFor(settings, 'seal', subject))
    .update(plain)
    .digest()
    .subarray(0, SEAL_BYTES);
}

/** Encrypts, and also decrypts. The seal is the nonce, so a page always has the same cursor. */
function ciphered(settings: Settings, subject: Subject, seal: Buffer, bytes: Buffer): Buffer {
  return createCipheriv('aes-256-ctr', keyFor(settings, 'cipher', subject), seal).update(bytes);
}

export function cursorAt(settings: Settings, subject: Subject, { slot, balance, before }: StatementPlace): string {
  const writer = new ByteWriter(64);
  writer.unsigned(slot);
  writer.signed(balance);
  // Differences keep the cursor of a user in 1,000 programs short enough for a URL.
  let last = { source: 0, day: 0 };
  for (const [source, { day, version }] of before) {
    writer.signed(source - last.source);
    writer.signed(day - last.day);
    writer.unsigned(version);
    last = { source, day };
  }
  const plain = writer.finish();
  const seal = sealOf(settings, subject, plain);
  return Buffer.concat([seal, ciphered(settings, subject, seal, plain)]).toString('base64url');
}

export function placeIn(settings: Settings, subject: Subject, cursor: string): StatementPlace {
  const bytes = Buffer.from(cursor, 'base64url');
  const seal = bytes.subarray(0, SEAL_BYTES);
  const plain = bytes.length > SEAL_BYTES && ciphered(settings, subject, seal, bytes.subarray(SEAL_BYTES));
  if (!plain || !timingSafeEqual(seal, sealOf(settings, subject, plain)))
    throw invalidField(
      'options.cursor',
      'is not one that this statement gave. Pass on its nextCursor as it is, with the same program, user and asset.',
    );
  const reader = new ByteReader(plain);
  const place: StatementPlace = { slot: reader.unsigned() as Slot, balance: reader.signed(), before: new Map() };
  for (let [source, day] = [0, 0]; !reader.done; ) {
    source += reader.signed();
    day += reader.signed();
    place.before.set(source, { day: day as EpochDay, version: reader.unsigned() });
  }
  return place;
}
