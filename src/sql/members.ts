// One row for each user in each source: all that a check-in reads and most of what it writes.

import type { Slot } from '../formats/slots.js';
import { countingMask, type MonthMarks } from '../rules/streaks/marks.js';
import {
  alongIndex,
  IN_PARTITION,
  keyByKey,
  type Queries,
  type Statement,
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
  /** The encoded `StoredMember`. */
  state: Buffer;
}

export interface FullMemberRow extends MemberRow {
  /** The month of the latest day that counts, kept in plain columns for the `daybit_calendar` view. */
  present: MonthMarks | null;
  /** Of the balances, by which a repair knows that it has found them again. Null if the last write was in format 1. */
  checksum: number | null;
}

interface Row {
  user_id: string;
  slot: Slot;
  month: number;
  checksum: number | null;
  state: Buffer;
}

const UNREADABLE = Buffer.from([255]);

/** A class, as is all that a call holds until its commit: see `Call`. */
class ReadRow implements MemberRow {
  readonly source: number;
  readonly user: string;
  readonly slot: Slot;
  readonly state: Buffer;

  constructor(source: number, { user_id, slot, month, checksum, state }: Row) {
    this.source = source;
    this.user = user_id;
    this.slot = slot;
    // An empty state means a member who has never written. If the other columns show a write, it was lost: that is damage.
    this.state = state.length === 0 && (month > 0 || checksum !== null) ? UNREADABLE : state;
  }
}

/** In the order of their ids, so that two transactions that lock the same users cannot deadlock. */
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
  const rows = await inPartsOfUsers(tx, users, (own, part) => own.lock<Row>(selectMembers(source, part)));
  return rows.map((row) => new ReadRow(source, row));
}

/** Locks those of the users who have a row that no other transaction holds. */
export async function lockFreeMembers(tx: Transaction, source: number, users: readonly string[]): Promise<MemberRow[]> {
  const rows = await inPartsOfUsers(tx, users, (own, part) => own.lockFree<Row>(selectMembers(source, part)));
  return rows.map((row) => new ReadRow(source, row));
}

export async function readMembers(queries: Queries, source: number, users: readonly string[]): Promise<MemberRow[]> {
  const rows = await inPartsOfUsers(queries, users, (own, part) => own.all<Row>(selectMembers(source, part)));
  return rows.map((row) => new ReadRow(source, row));
}

/** One user's rows in several sources, lowest first. */
export async function readMembersOf(queries: Queries, sources: readonly number[], user: string): Promise<MemberRow[]> {
  const rows = await inParts(sources, (part) =>
    forUser(queries, user).all<Row & { source: number }>(
      userSql`SELECT source, user_id, slot, month, checksum, state FROM ${tables.members}
        WHERE ${IN_PARTITION} AND source IN ${part} AND user_id = ${user}`,
    ),
  );
  return rows.map((row) => new ReadRow(row.source, row)).sort((a, b) => a.source - b.source);
}

export async function readFullMembers(
  queries: Queries,
  source: number,
  users: readonly string[],
): Promise<FullMemberRow[]> {
  const rows = await inPartsOfUsers(queries, users, (own, part) =>
    own.all<Row & MonthColumns>(
      keyByKey(userSql`SELECT user_id, slot, state, checksum, month, bit_log, made_up, frozen, excused_mask AS excused
        FROM ${tables.members} WHERE ${IN_PARTITION} AND source = ${source} AND user_id IN ${part}`),
    ),
  );
  return rows.map((row) => ({
    ...new ReadRow(source, row),
    checksum: row.checksum,
    present: row.month ? marksIn(row) : null,
  }));
}

/** Those of `sources` in which the user has a row, lowest first. */
export async function sourcesOf(queries: Queries, sources: readonly number[], user: string): Promise<number[]> {
  const rows = await inParts(sources, (part) =>
    forUser(queries, user).all<{ source: number }>(userSql`SELECT source FROM ${tables.members}
      WHERE ${IN_PARTITION} AND source IN ${part} AND user_id = ${user}`),
  );
  return rows.map(({ source }) => source).sort((a, b) => a - b);
}

export async function hasMarks(queries: Queries, source: number): Promise<boolean> {
  const found = await Promise.all([
    queries.all(userSql`SELECT 1 FROM ${tables.members}
      WHERE ${IN_PARTITION} AND source = ${source} AND month > 0 LIMIT 1`),
    queries.all(userSql`SELECT 1 FROM ${tables.months} WHERE ${IN_PARTITION} AND source = ${source} LIMIT 1`),
  ]);
  return found.some((rows) => rows.length > 0);
}

const PAGE_SIZE = 1000;

/** The members of a source whose ids come after `start`, a page at a time. */
export async function* scanMembers(queries: Queries, source: number, start = ''): AsyncGenerator<MemberRow[]> {
  for (let after: string | undefined = start; after !== undefined; ) {
    const rows: Row[] = await queries.all(
      alongIndex(userSql`SELECT user_id, slot, month, checksum, state FROM ${tables.members}
      WHERE ${IN_PARTITION} AND source = ${source} AND user_id > ${after} ORDER BY user_id LIMIT ${PAGE_SIZE}`),
    );
    if (rows.length > 0) yield rows.map((row) => new ReadRow(source, row));
    after = rows[PAGE_SIZE - 1]?.user_id;
  }
}

export function valuesOf({ source, user, slot, present, state, checksum }: FullMemberRow): Value[] {
  if (!present) return [source, user, slot, 0, 0, 0, 0, 0, state, checksum];
  const { month, made_up, frozen, excused } = present;
  return [source, user, slot, monthColumn(month), countingMask(present), made_up, frozen, excused, state, checksum];
}

const WRITTEN_COLUMNS = ['month', 'bit_log', 'made_up', 'frozen', 'excused_mask', 'state', 'checksum'];

/** The transaction must have locked each row or, where there is none yet, the user's row. */
export function writeMembers(tx: Transaction, members: readonly FullMemberRow[]): void {
  for (const [own, some] of byPartition(tx, members, ({ user }) => user))
    own.insert(tables.members, some.map(valuesOf), WRITTEN_COLUMNS);
}

export function deleteMember(tx: Transaction, source: number, user: string): void {
  forUser(tx, user).run(userSql`DELETE FROM ${tables.members}
    WHERE ${IN_PARTITION} AND source = ${source} AND user_id = ${user}`);
}
