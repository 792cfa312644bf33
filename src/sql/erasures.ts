// What is kept of an erased user, so that nothing from before their erasure brings them back or lifts their block.
import { hash } from 'node:crypto';
import { type Flags, NO_FLAGS, withFlags } from '../rules/member/flags.js';
import { IN_PARTITION, type Queries, type Transaction, userSql } from './database.js';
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

/**
 * It starts with the user's partition, by which a copy into a partitioned database places the row. It is a plain hash of
 * key and id, because every new user is hashed and an HMAC would cost several times as much. An HMAC would only add
 * protection against length extension, and cutting the digest short gives that too.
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
  const found = await inPartsOfUsers(queries, users, async (own, part) => {
    const hashes = part.map((user) => erasureHashOf(settings, user));
    const rows = await own.all<{ user_hash: string; at_ms: number; written_ms: number; blocked: number }>(
      userSql`SELECT * FROM ${tables.erasures} WHERE ${IN_PARTITION} AND user_hash IN ${hashes}`,
    );
    return rows.map((row): [string, Erasure] => [
      part[hashes.indexOf(row.user_hash)] as string,
      { atMs: row.at_ms, writtenMs: row.written_ms, blocked: row.blocked === 1 },
    ]);
  });
  return new Map(found);
}

/** Whether any of many users has been erased. Where nobody has, it need not hash their ids. */
export async function isAnyErased(queries: Queries, settings: Keyed, users: readonly string[]): Promise<boolean> {
  const [any] = await queries.all(userSql`SELECT 1 FROM ${tables.erasures} WHERE ${IN_PARTITION} LIMIT 1`);
  return any !== undefined && (await readErasures(queries, settings, users)).size > 0;
}

/** The transaction must have locked the user's row or, if they have none, their registration. */
export function writeErasure(tx: Transaction, settings: Keyed, user: string, erasure: Erasure): void {
  const row = [erasureHashOf(settings, user), erasure.atMs, erasure.writtenMs, Number(erasure.blocked)];
  forUser(tx, user).insert(tables.erasures, [row], ['at_ms', 'written_ms', 'blocked']);
}
