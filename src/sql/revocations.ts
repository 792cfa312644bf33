// Users whose tokens were revoked. Rows are numbered in the order of their commits, so a process reads only new ones.
import { hash } from 'node:crypto';
import { DaybitError } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { raiseCounter } from './counters.js';
import { type Queries, sql, type Transaction } from './database.js';
import { erasureHashOf } from './erasures.js';
import { leaveRestoreMarker } from './restore-markers.js';
import type { Settings } from './settings.js';
import { tables } from './tables.js';

export interface Revocation {
  number: number;
  userHash: string;
  /** By the real clock, as a token's time of issue is. */
  revokedMs: number;
  /** When the last of those tokens has expired anyway. */
  untilMs: number;
}

export const REVOCATIONS_AT_ONCE = 5000;
/** Each new row drops up to this many that are no longer needed. */
const DROPPED_AT_ONCE = 20;

/** Anyone can try ids against this hash, which has no key. So an erased user's row has `erasureHashOf` instead. */
export function revocationHashOf(user: string): string {
  return hash('sha256', user, 'base64url').slice(0, 22);
}

export function readRevocations(queries: Queries, after: number, limit = REVOCATIONS_AT_ONCE): Promise<Revocation[]> {
  return queries.all(sql`SELECT number, user_hash AS "userHash", revoked_ms AS "revokedMs", until_ms AS "untilMs"
    FROM daybit_revocations WHERE number > ${after} ORDER BY number LIMIT ${limit}`);
}

export function insertRevocation(tx: Transaction, user: string, nowMs: number): Promise<void> {
  return insertUnder(tx, revocationHashOf(user), nowMs);
}

/** Ends the tokens of a user who is being erased. That takes the place of their earlier revocations. */
export async function revokeErased(tx: Transaction, settings: Settings, user: string, nowMs: number): Promise<void> {
  await insertUnder(tx, erasureHashOf(settings, user), nowMs);
  tx.run(sql`DELETE FROM daybit_revocations WHERE user_hash = ${revocationHashOf(user)}`);
}

async function insertUnder(tx: Transaction, userHash: string, nowMs: number): Promise<void> {
  const [number, oldest] = await Promise.all([
    raiseCounter(tx, 'revocations'),
    readRevocations(tx, 0, DROPPED_AT_ONCE),
  ]);
  const [first] = oldest;
  if (first && first.untilMs > nowMs && number - first.number >= limits.revocations)
    throw new DaybitError(
      'overloaded',
      `Tokens have been revoked ${limits.revocations} times within a day. Try again later.`,
    );
  const spent = oldest.filter(({ untilMs }) => untilMs <= nowMs).map((row) => row.number);
  if (spent.length > 0) tx.run(sql`DELETE FROM daybit_revocations WHERE number IN ${spent}`);
  leaveRestoreMarker(tx);
  // A token's end is rounded up to a whole second.
  tx.insert(tables.revocations, [[number, userHash, Date.now(), nowMs + (limits.tokenSeconds + 1) * 1000]]);
}
