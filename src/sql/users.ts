import { FIRST_SLOT, type Slot, slotAfter } from '../formats/slots.js';
import { bitsOf, type Flags, flagsIn } from '../rules/member/flags.js';
import { lockCounter, setCounters } from './counters.js';
import { type Queries, type Statement, sql, type Text, type Transaction } from './database.js';
import { inParts } from './lists.js';
import { tables } from './tables.js';

interface Row {
  user_id: Text;
  slot: Slot;
  flags?: number | null;
}

export interface UserRow {
  slot: Slot;
  flags: Flags;
}

function slotsByUser(rows: Row[]): Map<string, Slot> {
  return new Map(rows.map(({ user_id, slot }) => [String(user_id), slot]));
}

function rowsByUser(rows: Row[]): Map<string, UserRow> {
  return new Map(rows.map(({ user_id, slot, flags }) => [String(user_id), { slot, flags: flagsIn(flags ?? 0) }]));
}

function usersBySlot(rows: Row[]): Map<Slot, string> {
  return new Map(rows.map(({ user_id, slot }) => [slot, String(user_id)]));
}

export async function readSlots(queries: Queries, users: readonly string[]): Promise<Map<string, Slot>> {
  return slotsByUser(
    await inParts(users, (part) =>
      queries.all<Row>(sql`SELECT user_id, slot FROM daybit_users WHERE user_id IN ${part}`),
    ),
  );
}

export async function readUserRows(queries: Queries, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inParts(users, (part) => queries.all<Row>(selectUsers(part))));
}

function selectUsers(users: readonly string[]): Statement {
  return sql`SELECT user_id, slot, flags FROM daybit_users WHERE user_id IN ${users} ORDER BY user_id`;
}

/** For one list's worth of users. */
export async function lockUsers(tx: Transaction, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await tx.lock<Row>(selectUsers(users)));
}

/** The same, without the users whom another transaction holds. */
export async function lockFreeUsers(tx: Transaction, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await tx.lockFree<Row>(selectUsers(users)));
}

export function writeFlags(tx: Transaction, user: string, flags: Flags): void {
  tx.run(sql`UPDATE daybit_users SET flags = ${bitsOf(flags)} WHERE user_id = ${user}`);
}

/** So many users from a slot on, in the order of their slots. */
export async function readUsersFrom(queries: Queries, from: Slot, limit: number): Promise<Map<Slot, string>> {
  return usersBySlot(
    await queries.all<Row>(
      sql`SELECT user_id, slot FROM daybit_users WHERE slot >= ${from} ORDER BY slot LIMIT ${limit}`,
    ),
  );
}

export async function readUsers(queries: Queries, slots: readonly Slot[]): Promise<Map<Slot, string>> {
  return usersBySlot(
    await inParts(slots, (part) => queries.all<Row>(sql`SELECT user_id, slot FROM daybit_users WHERE slot IN ${part}`)),
  );
}

export async function readUsersBetween(queries: Queries, from: Slot, to: Slot): Promise<Map<Slot, string>> {
  return usersBySlot(
    await queries.all<Row>(sql`SELECT user_id, slot FROM daybit_users WHERE slot BETWEEN ${from} AND ${to}`),
  );
}

/**
 * The slot of each user; new users get the next ones, in order. A locked counter leaves no holes, where an
 * auto-increment column would, and no two processes insert the same user.
 */
export async function registerUsers(
  tx: Transaction,
  users: readonly string[],
): Promise<{ slots: Map<string, Slot>; added: Map<string, Slot> }> {
  const [firstFree, slots] = await Promise.all([lockCounter(tx, 'slots'), readSlots(tx, users)]);
  const rows: [string, Slot][] = [];
  for (const user of users) {
    if (slots.has(user)) continue;
    const slot = slotAfter(FIRST_SLOT, firstFree + rows.length);
    slots.set(user, slot);
    rows.push([user, slot]);
  }
  tx.insert(
    tables.users,
    rows.map(([user, slot]) => [user, slot, null]),
  );
  if (rows.length > 0) setCounters(tx, { slots: firstFree + rows.length });
  return { slots, added: new Map(rows) };
}

export function deleteUser(tx: Transaction, user: string): void {
  tx.run(sql`DELETE FROM daybit_users WHERE user_id = ${user}`);
}
