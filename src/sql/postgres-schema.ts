// Which PostgreSQL schema holds Daybit's tables.
//
// Daybit of format 1 ignores `?schema=` and makes its tables in the role's default schema. The same URL must still lead
// to them, and not to a new, empty set. Tables made since carry a comment, so the two cases can be told apart.
import { literal } from './postgres-rows.js';

/** The schema that the URL names. It is not `inUse` while the tables are in the default schema, where format 1 made them. */
export interface Schema {
  name: string;
  inUse: boolean;
}

const MARK = 'Daybit uses these tables only for a URL that leads to their schema.';

/** Part of the first migration of an empty database. */
export const MARK_TABLES = `COMMENT ON TABLE daybit_migrations IS '${MARK}'`;

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Selects `exists` and `in_use`. It must run with the role's own search path. */
export function findSchema(name: string): string {
  return `SELECT
    EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = ${literal(name)}) AS exists,
    EXISTS (SELECT FROM pg_catalog.pg_tables WHERE schemaname = ${literal(name)} AND tablename = 'daybit_migrations')
      OR to_regclass('daybit_migrations') IS NULL
      OR obj_description(to_regclass('daybit_migrations'), 'pg_class') IS NOT DISTINCT FROM '${MARK}' AS in_use`;
}

export function createSchema(name: string): string {
  return `CREATE SCHEMA IF NOT EXISTS ${quoteName(name)}`;
}

/** What a DBA's session must run before the statements of a migration. */
export function enterSchema({ name, inUse }: Schema, isEmpty: boolean): string[] {
  if (!inUse) return [];
  return [...(isEmpty ? [createSchema(name)] : []), `SET search_path TO ${quoteName(name)}`];
}
