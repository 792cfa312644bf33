// An entry as the code uses it, and as a row holds it.

import type { PackedRow } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import type { EntryLink } from '../formats/stored-member.js';
import { type DaybitError, damaged } from '../plumbing/errors.js';
import type { EntryDetails } from '../rules/entry-details.js';
import type { Change, EntryKind } from '../rules/results.js';
import { DAY_MS, type DayRange, type EpochDay } from '../time/days.js';

export interface EntryRow {
  source: number;
  slot: Slot;
  link: EntryLink;
  previousDay: EpochDay | null;
  atMs: number;
  /** When it was written, by the real clock. It is part of the id. Null in entries of format 1. */
  writtenMs: number | null;
  kind: EntryKind;
  day: EpochDay | null;
  changes: Change[];
  details: EntryDetails | null;
  /** The version of the program's rules that it was made under. Null in entries of format 1. */
  rulesVersion: number | null;
  note: string | null;
  /** The day on which the books have it: that of the wallet's owner. Null in entries from before migration 5. */
  bookedDay: EpochDay | null;
  /**
   * In a program with a `wallet`: the version in which it left the user's row in the wallet's owner, which orders the entries
   * of all the wallet's programs. Null in a guest's entry of a merge, and in entries from before migration 5.
   */
  walletVersion: number | null;
  /** Its changes cannot be read, and are given as an empty list. Only a call that needs them fails. */
  isDamaged?: boolean;
  /** A placeholder for the user's entries in a damaged pack, from its day on. It counts as damaged, and has version 0. */
  isLost?: boolean;
  /** For a lost entry: how a message names that pack. */
  packLabel?: string;
  /** For a lost entry: the last day under which that pack has entries. */
  lostThrough?: EpochDay;
}

/** A place among the entries of one day or month, which are in the order of their users and then oldest first. */
export type Place = Pick<PackedRow, 'slot' | 'version'>;

export function byPlace(a: Place, b: Place): number {
  return a.slot - b.slot || a.version - b.version;
}

/**
 * Sorts by place. Rows that were restored from a backup can be in two packs, and are given once. It goes by a row's whole
 * key, since a member who was restored from a backup uses versions a second time, for other entries.
 */
export function onceEach(rows: PackedRow[]): PackedRow[] {
  const compare = (a: PackedRow, b: PackedRow): number => byPlace(a, b) || a.filed_day - b.filed_day;
  return rows.sort(compare).filter((row, index) => index === 0 || compare(rows[index - 1] as PackedRow, row) !== 0);
}

export function placeOf({ slot, link }: EntryRow): Place {
  return { slot, version: link.version };
}

/** Sorts by place. An entry that was read as a row, and then again in its new pack, is given once. */
export function inOrder(entries: EntryRow[]): EntryRow[] {
  const compare = (a: EntryRow, b: EntryRow): number => a.slot - b.slot || a.link.version - b.link.version;
  return entries.sort(compare).filter((entry, index) => {
    const before = entries[index - 1];
    return !before || entry.isLost || compare(before, entry) !== 0;
  });
}

type StoredChange = [asset: string, amount: number, rule?: string | null, pool?: string, prize?: string];

function changeIn([asset, amount, rule, pool, prize]: StoredChange): Change {
  const change = rule ? { asset, amount, rule } : { asset, amount };
  return pool === undefined ? change : { ...change, pool, prize };
}

/** The names of assets and rules need no escaping. */
function storedChange({ asset, amount, rule, pool, prize }: Change): string {
  if (pool !== undefined) return JSON.stringify([asset, amount, rule ?? null, pool, prize]);
  return rule === undefined ? `["${asset}",${amount}]` : `["${asset}",${amount},"${rule}"]`;
}

/** The JSON that the column `changes` holds. */
export function storedChanges(changes: readonly Change[]): string {
  return `[${changes.map(storedChange)}]`;
}

/** The row's two columns of JSON. Null if they cannot be read. */
export function contentsOf({ changes, details }: PackedRow): Pick<EntryRow, 'changes' | 'details'> | null {
  try {
    return { changes: JSON.parse(changes).map(changeIn), details: details === null ? null : JSON.parse(details) };
  } catch {
    return null;
  }
}

export function entryIn(source: number, row: PackedRow): EntryRow {
  const contents = contentsOf(row);
  return {
    source,
    slot: row.slot,
    link: { day: row.filed_day, version: row.version },
    previousDay: row.previous_day,
    atMs: row.at_ms,
    writtenMs: row.written_ms,
    kind: row.kind as EntryKind,
    day: row.day,
    changes: contents?.changes ?? [],
    details: contents?.details ?? null,
    isDamaged: contents === null,
    rulesVersion: row.rules_version,
    note: row.note,
    bookedDay: row.booked_day,
    walletVersion: row.wallet_version,
  };
}

export function lostEntry(source: number, slot: Slot, { from: day, to }: DayRange, packLabel: string): EntryRow {
  return {
    source,
    slot,
    link: { day, version: 0 },
    previousDay: null,
    atMs: day * DAY_MS,
    writtenMs: null,
    kind: 'check_in',
    day: null,
    changes: [],
    details: null,
    isDamaged: true,
    isLost: true,
    packLabel,
    lostThrough: to,
    rulesVersion: null,
    note: null,
    bookedDay: null,
    walletVersion: null,
  };
}

/** The error of a call that needs a damaged entry. */
export function damageOf({ packLabel }: Pick<EntryRow, 'packLabel'>): DaybitError {
  return damaged(packLabel ? `The ${packLabel}` : 'A ledger entry');
}
