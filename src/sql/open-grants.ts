// Finds PostgreSQL's grants that open Daybit's tables to people who are not its operators.
import { citusTables } from './citus/schema.js';
import { type Queries, sql } from './database.js';
import { tables } from './tables.js';

/** The roles that Supabase, PostgREST and Neon give to visitors of their HTTP APIs, signed in or not. */
const VISITOR_ROLES = ['anon', 'authenticated', 'web_anon', 'anonymous'];
const RELATIONS = [
  ...[...Object.values(tables), ...Object.values(citusTables)].map(({ name }) => name),
  'daybit_calendar',
];

/** The roles with a right to read or change any of the tables, and those tables, with their schema. */
export async function readOpenGrants(queries: Queries): Promise<{ roles: string[]; tables: string[] }> {
  const rows = await queries.all<{ role: string; relation: string }>(sql`
    SELECT r.role, c.relnamespace::regnamespace || '.' || c.relname AS relation
    FROM pg_class c, (
      SELECT 'public'::name AS role
      UNION SELECT rolname FROM pg_roles WHERE rolname IN ${VISITOR_ROLES} AND rolname <> current_user
    ) r
    WHERE c.relname IN ${RELATIONS} AND pg_table_is_visible(c.oid)
      AND (has_any_column_privilege(r.role, c.oid, 'SELECT, INSERT, UPDATE')
        OR has_table_privilege(r.role, c.oid, 'DELETE, TRUNCATE'))
    ORDER BY 1, 2`);
  return {
    roles: [...new Set(rows.map(({ role }) => (role === 'public' ? 'PUBLIC' : role)))],
    tables: [...new Set(rows.map(({ relation }) => relation))],
  };
}
