// The PostgreSQL schema that a URL names with `?schema=`.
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
