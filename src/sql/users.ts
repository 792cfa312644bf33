// One row for each user: their slot, and whether they are hidden, blocked or merged.
import type { Slot } from '../formats/slots.js';
import { bitsOf, type Flags, flagsIn } from '../rules/member/flags.js';
import { lockCounter } from './counters.js';
import { IN_PARTITION, type Queries, type Statement, type Transaction, userSql } from './database.js';
import { inParts, inPartsOfUsers } from './lists.js';
import { byPartition, everyPartition, forUser, lockPartition } from './partitions.js';
import { tables } from './tables.js';

interface Row {
  user_id: string;
  slot: Slot;
  flags?: number | null;
}

export interface UserRow {
  slot: Slot;
  flags: Flags;
}

function rowsByUser(rows: Row[]): Map<string, UserRow> {
  return new Map(rows.map(({ user_id, slot, flags }) => [user_id, { slot, flags: flagsIn(flags ?? 0) }]));
}

function usersBySlot(rows: Row[]): Map<Slot, string> {
  return new Map(rows.map(({ user_id, slot }) => [slot, user_id]));
}

export async function readSlots(queries: Queries, users: readonly string[]): Promise<Map<string, Slot>> {
  const rows = await inPartsOfUsers(queries, users, (own, part) =>
    own.all<Row>(userSql`SELECT user_id, slot FROM ${tables.users} WHERE ${IN_PARTITION} AND user_id IN ${part}`),
  );
  return new Map(rows.map(({ user_id, slot }) => [user_id, slot]));
}

function selectUsers(users: readonly string[]): Statement {
  return userSql`SELECT user_id, slot, flags FROM ${tables.users}
    WHERE ${IN_PARTITION} AND user_id IN ${users} ORDER BY user_id`;
}

export async function readUserRows(queries: Queries, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inPartsOfUsers(queries, users, (own, part) => own.all<Row>(selectUsers(part))));
}

export async function lockUsers(tx: Transaction, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inPartsOfUsers(tx, users, (own, part) => own.lock<Row>(selectUsers(part))));
}

/** Leaves out the users whom another transaction has locked. */
export async function lockFreeUsers(tx: Transaction, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inPartsOfUsers(tx, users, (own, part) => own.lockFree<Row>(selectUsers(part))));
}

export function writeFlags(tx: Transaction, user: string, flags: Flags): void {
  const update = userSql`UPDATE ${tables.users} SET flags = ${bitsOf(flags)} WHERE ${IN_PARTITION} AND user_id = ${user}`;
  forUser(tx, user).run(update);
}

/** Up to `limit` users from a slot on, in the order of their slots. */
export async function readUsersFrom(queries: Queries, from: Slot, limit: number): Promise<Map<Slot, string>> {
  const rows = await queries.all<Row>(userSql`SELECT user_id, slot FROM ${tables.users}
    WHERE ${IN_PARTITION} AND slot >= ${from} ORDER BY slot LIMIT ${limit}`);
  return usersBySlot(rows);
}

export async function readUsers(queries: Queries, slots: readonly Slot[]): Promise<Map<Slot, string>> {
  const rows = await inParts(slots, (part) =>
    queries.all<Row>(userSql`SELECT user_id, slot FROM ${tables.users} WHERE ${IN_PARTITION} AND slot IN ${part}`),
  );
  return usersBySlot(rows);
}

export async function readUsersBetween(queries: Queries, from: Slot, to: Slot): Promise<Map<Slot, string>> {
  const rows = await queries.all<Row>(userSql`SELECT user_id, slot FROM ${tables.users}
    WHERE ${IN_PARTITION} AND slot BETWEEN ${from} AND ${to}`);
  return usersBySlot(rows);
}

export function insertUsers(tx: Transaction, users: readonly (readonly [string, UserRow])[]): void {
  for (const [own, some] of byPartition(tx, users, ([user]) => user)) {
    const rows = some.map(([user, { slot, flags }]) => [user, slot, bitsOf(flags) || null]);
    own.insert(tables.users, rows);
  }
}

export function deleteUser(tx: Transaction, user: string): void {
  forUser(tx, user).run(userSql`DELETE FROM ${tables.users} WHERE ${IN_PARTITION} AND user_id = ${user}`);
}

/** Waits for the registrations that are under way, and holds up later ones until the transaction ends. */
export async function lockRegistrations(tx: Transaction): Promise<void> {
  await (tx.inPartition ? Promise.all(everyPartition(tx).map(lockPartition)) : lockCounter(tx, 'slots'));
}
