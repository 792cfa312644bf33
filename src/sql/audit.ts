// The audit list: the changes that no ledger holds. A user is named by their slot, which means nothing once they are erased.

import type { Slot } from '../formats/slots.js';
import { hashOf } from '../plumbing/hash.js';
import type { AuditAction } from '../rules/audit-action.js';
import { type Queries, sql, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

export interface AuditRow {
  atMs: number;
  actor: string | undefined;
  action: AuditAction;
  /** What was changed: something with a name, or else the user in `slot`. A merge also names the account in `intoSlot`. */
  name?: string;
  slot?: Slot;
  intoSlot?: Slot;
  /** Why a user was hidden, blocked or merged. Such a row has no `name`, and keeps this in the same column. */
  reason?: string;
}

interface Row {
  id: number;
  at_ms: number;
  actor: string | null;
  action: AuditAction;
  subject: string | null;
  slot: Slot | null;
  into_slot: Slot | null;
}

/** Over HTTP an actor is a key's label, a colon, and then the name that the request gave. Only that name is hashed. */
function actorHashOf(actor: string): number {
  return hashOf(actor.split(': ').at(-1) ?? actor) | 0;
}

export function insertAudit(tx: Transaction, row: AuditRow): void {
  const { atMs, actor, action, name, slot, intoSlot, reason } = row;
  const subject = (slot === undefined ? name : reason) ?? null;
  const actorHash = actor === undefined ? null : actorHashOf(actor);
  tx.insert(tables.audit, [[atMs, actor ?? null, actorHash, action, subject, slot ?? null, intoSlot ?? null]]);
}

export async function readLastErasureMs(queries: Queries): Promise<number | null> {
  const [row] = await queries.all<{ at_ms: number | null }>(sql`SELECT MAX(at_ms) AS at_ms FROM daybit_audit
    WHERE action = 'user_erased'`);
  return row?.at_ms ?? null;
}

/** Newest first. */
export async function readAudit(
  queries: Queries,
  before: number,
  limit: number,
): Promise<(AuditRow & { id: number })[]> {
  const rows = await queries.all<Row>(sql`SELECT * FROM daybit_audit
    WHERE id < ${before} ORDER BY id DESC LIMIT ${limit}`);
  return rows.map((row) => ({
    id: row.id,
    atMs: row.at_ms,
    actor: row.actor ?? undefined,
    action: row.action,
    [row.slot === null ? 'name' : 'reason']: row.subject ?? undefined,
    slot: row.slot ?? undefined,
    intoSlot: row.into_slot ?? undefined,
  }));
}

export interface MergeRow {
  id: number;
  slot: Slot;
  intoSlot: Slot;
}

export function readMergesInto(queries: Queries, accounts: readonly Slot[]): Promise<MergeRow[]> {
  return inParts(accounts, (part) =>
    queries.all(sql`SELECT id, slot, into_slot AS "intoSlot" FROM daybit_audit WHERE into_slot IN ${part}`),
  );
}

/** Drops the reasons that staff gave about an erased user. It reads first, so that it locks only those rows. */
export async function forgetReasons(tx: Transaction, slot: Slot): Promise<void> {
  const rows = await tx.all<{ id: number }>(sql`SELECT id FROM daybit_audit WHERE slot = ${slot} AND subject IS NOT NULL
    UNION SELECT id FROM daybit_audit WHERE into_slot = ${slot} AND subject IS NOT NULL`);
  for (const { id } of rows) tx.run(sql`UPDATE daybit_audit SET subject = NULL WHERE id = ${id}`);
}

/** The actors that name this user, each with what is left when the user is taken out: a key's label, or null. */
function withoutUser(rows: { actor: string | null }[], user: string): [actor: string, rest: string | null][] {
  return rows
    .flatMap(({ actor }) => actor ?? [])
    .filter((actor) => actor === user || actor.endsWith(`: ${user}`))
    .map((actor) => [actor, actor === user ? null : actor.slice(0, -`: ${user}`.length)]);
}

/** Takes an erased user's id out of the actors of the audit list and of saved programs. */
export async function forgetActor(tx: Transaction, user: string): Promise<void> {
  const hash = actorHashOf(user);
  const [audited, saving] = await Promise.all([
    tx.all<{ actor: string }>(sql`SELECT DISTINCT actor FROM daybit_audit WHERE actor_hash = ${hash}`),
    tx.all<{ actor: string | null }>(sql`SELECT DISTINCT actor FROM daybit_programs`),
  ]);
  for (const [actor, rest] of withoutUser(audited, user))
    tx.run(sql`UPDATE daybit_audit SET actor = ${rest}, actor_hash = NULL
      WHERE actor_hash = ${hash} AND actor = ${actor}`);
  for (const [actor, rest] of withoutUser(saving, user))
    tx.run(sql`UPDATE daybit_programs SET actor = ${rest} WHERE actor = ${actor}`);
}
