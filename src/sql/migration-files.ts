// Reads the files in migrations/. Migration N is those whose names start with the number N.
//
// Never edit a file: databases that have run it will not run it again. To change the tables, add the next number to each
// engine's folder, raise LAST_MIGRATION, and bring tables.ts up to date. MySQL runs a file again if it was killed half-way,
// so there use `IF NOT EXISTS` for tables, a statement of its own for each column or index, and updates that can be repeated.
import { readdirSync, readFileSync } from 'node:fs';
import type { Engine } from './database.js';

/** The number of the newest files. A process writes only to a database whose latest migration is this one. */
export const LAST_MIGRATION = 7;

/** The storage format, as users know it. Migrations 1 to 3 each made a format, and all later ones make this one. */
export const FORMAT = 4;

/** The format of a database whose latest migration is this one. */
export function formatAfter(migration: number): number {
  return Math.min(migration, FORMAT);
}

/**
 * Every engine has a file for every migration. On PostgreSQL two more folders can follow, which have a file only where a
 * migration needs one: `partitioned` gives users' tables their partition key, and `citus` spreads those over its workers.
 */
export type MigrationFolder = Engine | 'partitioned' | 'citus';

/** In a file, a statement ends with a semicolon at the end of a line, and a comment has a line to itself. */
function readStatements(folder: MigrationFolder, migration: number): string[] {
  // This path also holds from dist/cli/, where the binary has this module.
  const path = new URL(`../sql/migrations/${folder}/`, import.meta.url);
  const name = readdirSync(path).find((file) => Number.parseInt(file, 10) === migration);
  if (!name) return [];
  const text = readFileSync(new URL(name, path), 'utf8').replace(/^\s*--.*$/gm, '');
  return text.split(/;\s*$/m).flatMap((statement) => statement.trim() || []);
}

/** The statements of the migrations after `from`, up to `to`. Those of each end by recording it. */
export function statementsBetween(folders: readonly MigrationFolder[], from: number, to = LAST_MIGRATION): string[] {
  const statements: string[] = [];
  for (let migration = from + 1; migration <= to; migration++) {
    for (const folder of folders) statements.push(...readStatements(folder, migration));
    statements.push(`INSERT INTO daybit_migrations (version) VALUES (${migration})`);
  }
  return statements;
}
