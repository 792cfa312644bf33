// Inserts the members of thousands of users who have just been registered, most of whom have the same columns as others.
import type { Slot } from '../formats/slots.js';
import { getOrAdd } from '../plumbing/collections.js';
import { type Engine, IN_PARTITION, insertedColumns, type Transaction, userSql, type Value } from './database.js';
import { type FullMemberRow, valuesOf } from './members.js';
import { byPartition } from './partitions.js';
import { tables } from './tables.js';

export interface NewMember {
  user: string;
  slot: Slot;
  /** Has all the other columns. Members who are alike share it. */
  like: FullMemberRow;
}

function literalOf(value: Value): string {
  return Buffer.isBuffer(value) ? `X'${value.toString('hex')}'` : String(value ?? 'NULL');
}

/**
 * To write and parse every value would cost more than to store it. So this takes the ids and slots from the users' rows, and
 * sends each distinct row once. A string of digits says which of those each slot gets.
 */
function insertFromUsers(tx: Transaction, members: readonly NewMember[]): void {
  const numbers = new Map<FullMemberRow, number>();
  const width = String(members.length).length;
  const digits = members
    .map(({ like }) => String(getOrAdd(numbers, like, () => numbers.size + 1)).padStart(width, '0'))
    .join('');
  const rows = [...numbers.keys()].map(valuesOf);
  const columns = insertedColumns(tables.members);
  const selected = columns.map((column, index) => {
    if (column === 'user_id' || column === 'slot') return column;
    const literals = rows.map((row) => literalOf(row[index] as Value));
    return new Set(literals).size === 1 ? literals[0] : `ELT(choice, ${literals})`;
  });
  const first = (members[0] as NewMember).slot;
  const choice = `CAST(SUBSTR(_binary'${digits}', (slot - ${first}) * ${width} + 1, ${width}) AS UNSIGNED)`;
  const parts = [
    'INSERT INTO ',
    ` (${columns}) SELECT ${selected} FROM (SELECT user_id, slot, ${choice} AS choice FROM `,
    ' WHERE ',
    ` AND slot BETWEEN ${first} AND ${first + members.length - 1}) AS new_users`,
  ];
  tx.run(userSql(parts, tables.members, tables.users, IN_PARTITION));
}

/** The members are of one source. The transaction has registered their users, whose slots rise one by one. */
export function insertNewMembers(tx: Transaction, engine: Engine, members: readonly NewMember[]): void {
  for (const [own, some] of byPartition(tx, members, ({ user }) => user)) {
    if (engine === 'mysql') insertFromUsers(own, some);
    else
      own.insert(
        tables.members,
        some.map(({ user, slot, like }) => valuesOf({ ...like, user, slot })),
      );
  }
}
