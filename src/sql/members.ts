// One row for each user in each source: all that a check-in reads and most of what it writes.

import type { Slot } from '../formats/slots.js';
import { countingMask, type MonthMarks } from '../rules/streaks/marks.js';
import {
  IN_PARTITION,
  keyByKey,
  type Queries,
  type Statement,
  type Text,
  type Transaction,
  userSql,
  type Value,
} from './database.js';
import { inParts, inPartsOfUsers } from './lists.js';
import { type MonthColumns, marksIn, monthColumn } from './months.js';
import { byPartition, forUser } from './partitions.js';
import { tables } from './tables.js';

export interface MemberRow {
  source: number;
  user: string;
  slot: Slot;
  /** An encoded account. */
  state: Buffer;
}

export interface FullMemberRow extends MemberRow {
  /** The month of the latest day that counts, kept in plain columns for the `daybit_calendar` view. */
  present: MonthMarks | null;
  /** Of the balances, so that a repair can tell whether it has found them again. Null until a write in format 2. */
  checksum: number | null;
}

interface Row {
  user_id: Text;
  slot: Slot;
  month: number;
  checksum: number | null;
  state: Buffer;
}

const UNREADABLE = Buffer.from([255]);

/** No bytes are a member who has not written yet. One who has written has lost them, and must not start from nothing. */
function stateIn({ month, checksum, state }: Row): Buffer {
  return state.length === 0 && (month > 0 || checksum !== null) ? UNREADABLE : state;
}

function membersIn(source: number, rows: Row[]): MemberRow[] {
  return rows.map((row) => ({ source, user: String(row.user_id), slot: row.slot, state: stateIn(row) }));
}

/** In the order of their ids, so that where locks are waited for, no two transactions wait for each other. */
function selectMembers(source: number, users: readonly string[]): Statement {
  return keyByKey(userSql`SELECT user_id, slot, month, checksum, state FROM ${tables.members}
    WHERE ${IN_PARTITION} AND source = ${source} AND user_id IN ${users} ORDER BY user_id`);
}

/** Waits for the lock. Undefined if the user has no row. */
export async function lockMember(tx: Transaction, source: number, user: string): Promise<MemberRow | undefined> {
  return (await lockMembers(tx, source, [user]))[0];
}

/** Waits for the locks. */
export async function lockMembers(tx: Transaction, source: number, users: readonly string[]): Promise<MemberRow[]> {
  return membersIn(
    source,
    await inPartsOfUsers(tx, users, (within, part) => within.lock<Row>(selectMembers(source, part))),
  );
}

/** Locks those of the users who have a row that no other transaction holds. */
export async function lockFreeMembers(tx: Transaction, source: number, users: readonly string[]): Promise<MemberRow[]> {
  return membersIn(
    source,
    await inPartsOfUsers(tx, users, (within, part) => within.lockFree<Row>(selectMembers(source, part))),
  );
}

export async function readMembers(queries: Queries, source: number, users: readonly string[]): Promise<MemberRow[]> {
  return membersIn(
    source,
    await inPartsOfUsers(queries, users, (within, part) => within.all<Row>(selectMembers(source, part))),
  );
}

export async function readFullMembers(
  queries: Queries,
  source: number,
  users: readonly string[],
): Promise<FullMemberRow[]> {
  const rows = await inPartsOfUsers(queries, users, (within, part) =>
    within.all<Row & MonthColumns>(
      keyByKey(userSql`SELECT user_id, slot, state, checksum, month, bit_log, made_up, frozen, excused_mask AS excused
      FROM ${tables.members} WHERE ${IN_PARTITION} AND source = ${source} AND user_id IN ${part}`),
    ),
  );
  return rows.map((row) => ({
    source,
    user: String(row.user_id),
    slot: row.slot,
    state: stateIn(row),
    checksum: row.checksum,
    present: row.month ? marksIn(row) : null,
  }));
}

/** Those of `sources` in which the user has a row, lowest first. */
export async function sourcesOf(queries: Queries, sources: readonly number[], user: string): Promise<number[]> {
  const rows = await inParts(sources, (part) =>
    forUser(queries, user).all<{ source: number }>(
      userSql`SELECT source FROM ${tables.members} WHERE ${IN_PARTITION} AND source IN ${part} AND user_id = ${user}`,
    ),
  );
  return rows.map(({ source }) => source).sort((a, b) => a - b);
}

export async function hasMarks(queries: Queries, source: number): Promise<boolean> {
  const found = await Promise.all([
    queries.all(
      userSql`SELECT 1 FROM ${tables.members} WHERE ${IN_PARTITION} AND source = ${source} AND month > 0 LIMIT 1`,
    ),
    queries.all(userSql`SELECT 1 FROM ${tables.months} WHERE ${IN_PARTITION} AND source = ${source} LIMIT 1`),
  ]);
  return found.some((rows) => rows.length > 0);
}

const PAGE_SIZE = 1000;

/** The members of a source whose ids come after `start`, a page at a time. */
export async function* scanMembers(queries: Queries, source: number, start = ''): AsyncGenerator<MemberRow[]> {
  for (let after: string | undefined = start; after !== undefined; ) {
    const page: MemberRow[] = membersIn(
      source,
      await queries.all<Row>(userSql`SELECT user_id, slot, month, checksum, state FROM ${tables.members}
        WHERE ${IN_PARTITION} AND source = ${source} AND user_id > ${after} ORDER BY user_id LIMIT ${PAGE_SIZE}`),
    );
    if (page.length > 0) yield page;
    after = page[PAGE_SIZE - 1]?.user;
  }
}

function valuesOf({ source, user, slot, present, state, checksum }: FullMemberRow): Value[] {
  if (!present) return [source, user, slot, 0, 0, 0, 0, 0, state, checksum];
  const { month, made_up, frozen, excused } = present;
  return [source, user, slot, monthColumn(month), countingMask(present), made_up, frozen, excused, state, checksum];
}

const WRITTEN_COLUMNS = ['month', 'bit_log', 'made_up', 'frozen', 'excused_mask', 'state', 'checksum'];

/** The transaction must hold each row or, where there is none yet, its user. */
export function writeMembers(tx: Transaction, members: readonly FullMemberRow[]): void {
  for (const [within, some] of byPartition(tx, members, ({ user }) => user))
    within.insert(tables.members, some.map(valuesOf), WRITTEN_COLUMNS);
}

export function deleteMember(tx: Transaction, source: number, user: string): void {
  forUser(tx, user).run(
    userSql`DELETE FROM ${tables.members} WHERE ${IN_PARTITION} AND source = ${source} AND user_id = ${user}`,
  );
}
