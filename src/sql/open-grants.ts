// PostgreSQL's grants that open Daybit's tables to people who are not its operators: finding them, and taking them back.

import { type Queries, sql } from './database.js';
import { partitionTables } from './partition-tables.js';
import { tables } from './tables.js';

const RELATIONS = [
  ...[...Object.values(tables), ...Object.values(partitionTables)].map(({ name }) => name),
  'daybit_calendar',
];

/** Selects the `oid` of each table and view that the search path leads to, and of the tables' sequences. */
const OWN_RELATIONS = `WITH named AS (
    SELECT to_regclass(name)::oid AS oid FROM unnest('{${RELATIONS}}'::text[]) AS name
  ) SELECT oid FROM named UNION SELECT objid FROM pg_depend
    WHERE classid = 'pg_class'::regclass AND deptype = 'i' AND refobjid IN (SELECT oid FROM named)
      AND objid IN (SELECT seqrelid FROM pg_sequence)`;

/**
 * Selects the roles that Supabase, PostgREST and Neon give to visitors of their HTTP APIs, signed in or not: those with
 * the usual names, and any other that their `authenticator` can become. One that passes row security is the operator's own.
 */
const VISITORS = `SELECT oid, rolname FROM pg_roles WHERE rolname <> current_user AND NOT rolsuper AND (
    rolname IN ('anon', 'authenticated', 'web_anon', 'anonymous') OR NOT rolbypassrls
      AND oid IN (SELECT roleid FROM pg_auth_members WHERE member = to_regrole('authenticator')))`;

/**
 * Ends every migration. It takes back what was granted to PUBLIC, to a visitor's role, or to a role that a visitor's
 * inherits from. The grants of all other roles stay.
 */
export const CLOSE_TO_VISITORS = `DO $$ DECLARE found record; BEGIN FOR found IN
  SELECT DISTINCT c.oid::regclass AS relation,
    CASE WHEN given.grantee = 0 THEN 'PUBLIC' ELSE given.grantee::regrole::text END AS grantee
  FROM pg_class c, LATERAL (
    SELECT (aclexplode(c.relacl)).grantee UNION SELECT (aclexplode(attacl)).grantee FROM pg_attribute WHERE attrelid = c.oid
  ) given
  WHERE c.oid IN (${OWN_RELATIONS})
    AND given.grantee <> c.relowner AND CASE WHEN given.grantee = 0 THEN true
      ELSE EXISTS (SELECT FROM (${VISITORS}) visitor WHERE pg_has_role(visitor.oid, given.grantee, 'USAGE')) END
LOOP EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', found.relation, found.grantee); END LOOP; END $$`;

/** The roles with a right to read or change any of the tables, and those tables, with their schema. */
export async function readOpenGrants(queries: Queries): Promise<{ roles: string[]; tables: string[] }> {
  const rows = await queries.all<{ role: string; relation: string }>(
    sql([
      `SELECT r.role, c.relnamespace::regnamespace || '.' || c.relname AS relation
      FROM pg_class c, (SELECT 'public'::name AS role UNION SELECT rolname FROM (${VISITORS}) visitor) r
      WHERE c.oid IN (${OWN_RELATIONS}) AND c.relkind <> 'S'
        AND (has_any_column_privilege(r.role, c.oid, 'SELECT, INSERT, UPDATE')
          OR has_table_privilege(r.role, c.oid, 'DELETE, TRUNCATE'))
      ORDER BY 1, 2`,
    ]),
  );
  return {
    roles: [...new Set(rows.map(({ role }) => (role === 'public' ? 'PUBLIC' : role)))],
    tables: [...new Set(rows.map(({ relation }) => relation))],
  };
}
