// What is kept of an erased user, so that nothing from before their erasure brings them back or lifts their block.
import { hash } from 'node:crypto';
import { type Flags, NO_FLAGS, withFlags } from '../rules/member/flags.js';
import { IN_PARTITION, type Queries, type Text, type Transaction, userSql } from './database.js';
import { inPartsOfUsers } from './lists.js';
import { forUser, partitionOf } from './partitions.js';
import type { Settings } from './settings.js';
import { tables } from './tables.js';

export interface Erasure {
  /** By Daybit's clock, which dates days. */
  atMs: number;
  /** The same instant by the real clock, which no option stops or moves. */
  writtenMs: number;
  blocked: boolean;
}

type Keyed = Pick<Settings, 'erasureKey'>;

interface Row {
  user_hash: Text;
  at_ms: number;
  written_ms: number;
  blocked: number;
}

/**
 * It starts with the user's partition, by which a copy into a partitioned database places the row. Every new user is hashed, and an HMAC
 * would cost several times as much. A digest that is cut short cannot be extended, which is all that an HMAC would add.
 */
export function erasureHashOf({ erasureKey }: Keyed, user: string): string {
  return partitionOf(user).toString(16) + hash('sha256', erasureKey + user, 'base64url').slice(0, 22);
}

export function partitionOfErasure(userHash: string): number {
  return Number.parseInt(userHash.charAt(0), 16);
}

/** The flags of a user who has no row, and those that their row starts with. */
export function flagsAfter(erasure: Erasure | undefined): Flags {
  return erasure?.blocked ? withFlags(NO_FLAGS, { blocked: true }) : NO_FLAGS;
}

export function isErasedSince(erasure: Erasure | undefined, sinceMs: number | undefined): boolean {
  return erasure !== undefined && sinceMs !== undefined && erasure.writtenMs >= sinceMs;
}

/** By user, the latest erasure of those who have had one. */
export async function readErasures(
  queries: Queries,
  settings: Keyed,
  users: readonly string[],
): Promise<Map<string, Erasure>> {
  const found = await inPartsOfUsers(queries, users, async (within, part) => {
    const hashes = part.map((user) => erasureHashOf(settings, user));
    const rows = await within.all<Row>(
      userSql`SELECT user_hash, at_ms, written_ms, blocked FROM ${tables.erasures} WHERE ${IN_PARTITION} AND user_hash IN ${hashes}`,
    );
    return rows.map((row): [string, Erasure] => [
      part[hashes.indexOf(String(row.user_hash))] as string,
      { atMs: row.at_ms, writtenMs: row.written_ms, blocked: row.blocked === 1 },
    ]);
  });
  return new Map(found);
}

/** The transaction must hold the user or, if they have no row, the lock on registering them. */
export function writeErasure(tx: Transaction, settings: Keyed, user: string, erasure: Erasure): void {
  forUser(tx, user).insert(
    tables.erasures,
    [[erasureHashOf(settings, user), erasure.atMs, erasure.writtenMs, Number(erasure.blocked)]],
    ['at_ms', 'written_ms', 'blocked'],
  );
}
