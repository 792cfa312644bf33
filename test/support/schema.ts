// A database's tables, views and indexes, as its engine describes them, in a form that can be compared.
import { engineOf } from '../../src/sql/open.js';
import { query } from './storage.js';

const QUESTIONS = {
  sqlite: ['SELECT type, name, sql FROM sqlite_master'],
  mysql: [
    'SELECT table_name, engine, table_collation FROM information_schema.tables WHERE table_schema = DATABASE()',
    `SELECT table_name, column_name, ordinal_position, column_type, is_nullable, column_default, extra
      FROM information_schema.columns WHERE table_schema = DATABASE()`,
    `SELECT table_name, index_name, seq_in_index, column_name, non_unique
      FROM information_schema.statistics WHERE table_schema = DATABASE()`,
    "SELECT REPLACE(view_definition, DATABASE(), '') FROM information_schema.views WHERE table_schema = DATABASE()",
  ],
  postgres: [
    `SELECT relname, attname, attnum, format_type(atttypid, atttypmod), attnotnull, attcollation, attidentity, attstorage
      FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid WHERE relname LIKE 'daybit%' AND attnum > 0`,
    "SELECT indexdef FROM pg_indexes WHERE tablename LIKE 'daybit%'",
    "SELECT definition FROM pg_views WHERE viewname LIKE 'daybit%'",
  ],
};

const ON_CITUS = `SELECT table_name::text, citus_table_type, distribution_column, shard_count,
  colocation_id = (SELECT colocation_id FROM citus_tables WHERE table_name = 'daybit_partitions'::regclass) AS colocated
  FROM citus_tables`;

export async function schemaOf(database, { server }) {
  const lines = [];
  for (const question of [...QUESTIONS[engineOf(database)], ...(server === 'citus' ? [ON_CITUS] : [])]) {
    for (const row of await query(database, question)) lines.push(Object.values(row).map(String).join(' | '));
  }
  return lines.sort();
}
