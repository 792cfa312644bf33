// The PostgreSQL schema that a URL names with `?schema=`.
import { NothingWritten } from '../plumbing/errors.js';
import { type Queries, sql } from './database.js';
import { literal } from './postgres-rows.js';

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** `CREATE SCHEMA IF NOT EXISTS` would need a right on the whole database even where the schema exists. */
export function createSchemaIfMissing(name: string): string {
  const isMissing = `NOT EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = ${literal(name)})`;
  return `DO ${literal(`BEGIN IF ${isMissing} THEN CREATE SCHEMA ${quoteName(name)}; END IF; END`)}`;
}

/** What a DBA's session must run before the statements of a migration. */
export function enterSchema(name: string, isEmpty: boolean): string[] {
  return [
    ...(isEmpty ? [`CREATE SCHEMA IF NOT EXISTS ${quoteName(name)}`] : []),
    `SET search_path TO ${quoteName(name)}`,
  ];
}

/** Ends the first migration of an empty database. Tables without a comment were made by format 1. */
export const MARK_TABLES =
  "COMMENT ON TABLE daybit_migrations IS 'Daybit uses these tables only for a URL that leads to their schema.'";

/**
 * Format 1 ignored `?schema=`, and made its tables in the default schema. To make empty ones beside them for the same URL
 * would hide every balance, and pay every key again. The setting's `source` is `session` only if the URL names a schema.
 */
export async function refuseBesideFormat1Tables(queries: Queries): Promise<void> {
  const [found] = await queries.all<{ name: string }>(sql`
    SELECT relnamespace::regnamespace::text AS name FROM pg_catalog.pg_class
    WHERE relname = 'daybit_migrations' AND obj_description(oid, 'pg_class') IS NULL
    AND EXISTS (SELECT FROM pg_catalog.pg_settings WHERE name = 'search_path' AND source = 'session')`);
  if (!found) return;
  throw new NothingWritten(
    'misconfigured',
    `The URL's schema has no tables, but the schema ${found.name} has some from a Daybit that ignored ?schema=.`,
    `To use those, take ?schema= out of the URL. For a second installation, run: COMMENT ON TABLE ${found.name}.daybit_migrations IS 'in use'`,
  );
}
