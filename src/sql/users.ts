import type { Slot } from '../formats/slots.js';
import { bitsOf, type Flags, flagsIn } from '../rules/member/flags.js';
import { lockCounter } from './counters.js';
import { IN_PARTITION, type Queries, type Statement, type Text, type Transaction, userSql } from './database.js';
import { inParts, inPartsOfUsers } from './lists.js';
import { byPartition, everyPartition, forUser, lockPartition } from './partitions.js';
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
    await inPartsOfUsers(queries, users, (within, part) =>
      within.all<Row>(userSql`SELECT user_id, slot FROM ${tables.users} WHERE ${IN_PARTITION} AND user_id IN ${part}`),
    ),
  );
}

export async function readUserRows(queries: Queries, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inPartsOfUsers(queries, users, (within, part) => within.all<Row>(selectUsers(part))));
}

function selectUsers(users: readonly string[]): Statement {
  return userSql`SELECT user_id, slot, flags FROM ${tables.users} WHERE ${IN_PARTITION} AND user_id IN ${users} ORDER BY user_id`;
}

export async function lockUsers(tx: Transaction, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inPartsOfUsers(tx, users, (within, part) => within.lock<Row>(selectUsers(part))));
}

/** The same, without the users whom another transaction holds. */
export async function lockFreeUsers(tx: Transaction, users: readonly string[]): Promise<Map<string, UserRow>> {
  return rowsByUser(await inPartsOfUsers(tx, users, (within, part) => within.lockFree<Row>(selectUsers(part))));
}

export function writeFlags(tx: Transaction, user: string, flags: Flags): void {
  forUser(tx, user).run(
    userSql`UPDATE ${tables.users} SET flags = ${bitsOf(flags)} WHERE ${IN_PARTITION} AND user_id = ${user}`,
  );
}

/** So many users from a slot on, in the order of their slots. */
export async function readUsersFrom(queries: Queries, from: Slot, limit: number): Promise<Map<Slot, string>> {
  return usersBySlot(
    await queries.all<Row>(
      userSql`SELECT user_id, slot FROM ${tables.users} WHERE ${IN_PARTITION} AND slot >= ${from} ORDER BY slot LIMIT ${limit}`,
    ),
  );
}

export async function readUsers(queries: Queries, slots: readonly Slot[]): Promise<Map<Slot, string>> {
  return usersBySlot(
    await inParts(slots, (part) =>
      queries.all<Row>(userSql`SELECT user_id, slot FROM ${tables.users} WHERE ${IN_PARTITION} AND slot IN ${part}`),
    ),
  );
}

export async function readUsersBetween(queries: Queries, from: Slot, to: Slot): Promise<Map<Slot, string>> {
  return usersBySlot(
    await queries.all<Row>(
      userSql`SELECT user_id, slot FROM ${tables.users} WHERE ${IN_PARTITION} AND slot BETWEEN ${from} AND ${to}`,
    ),
  );
}

export function insertUsers(tx: Transaction, users: readonly (readonly [string, UserRow])[]): void {
  for (const [within, some] of byPartition(tx, users, ([user]) => user))
    within.insert(
      tables.users,
      some.map(([user, { slot, flags }]) => [user, slot, bitsOf(flags) || null]),
    );
}

export function deleteUser(tx: Transaction, user: string): void {
  forUser(tx, user).run(userSql`DELETE FROM ${tables.users} WHERE ${IN_PARTITION} AND user_id = ${user}`);
}

/** Waits for the registrations that are under way, and holds up later ones until the transaction ends. */
export async function lockRegistrations(tx: Transaction): Promise<void> {
  await (tx.aside ? Promise.all(everyPartition(tx).map(lockPartition)) : lockCounter(tx, 'slots'));
}
