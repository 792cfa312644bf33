// Reads the files in migrations/. Those whose names start with the number N lead from format N - 1 to format N.
//
// Never edit a file: databases that have run it will not run it again. To change the tables, add the next number to each
// engine's folder, raise FORMAT, and bring tables.ts up to date. MySQL runs a file again if it was killed half-way, so
// there use `IF NOT EXISTS` for tables, a statement of its own for each column or index, and updates that can be repeated.
import { readdirSync, readFileSync } from 'node:fs';
import type { Engine } from './database.js';

/** The number of the newest files. */
export const FORMAT = 5;

/**
 * Every engine has a file for every format. On PostgreSQL two more folders can follow, which have a file only where a
 * format needs one: `partitioned` gives users' tables their partition key, and `citus` spreads those over its workers.
 */
export type MigrationFolder = Engine | 'partitioned' | 'citus';

/** In a file, a statement ends with a semicolon at the end of a line, and a comment has a line to itself. */
function readStatements(folder: MigrationFolder, format: number): string[] {
  // This path also holds from dist/cli/, where the binary has this module.
  const path = new URL(`../sql/migrations/${folder}/`, import.meta.url);
  const name = readdirSync(path).find((file) => Number.parseInt(file, 10) === format);
  if (!name) return [];
  const text = readFileSync(new URL(name, path), 'utf8').replace(/^\s*--.*$/gm, '');
  return text.split(/;\s*$/m).flatMap((statement) => statement.trim() || []);
}

/** The statements that lead from one format to another. Those of each format end by recording it. */
export function statementsBetween(folders: readonly MigrationFolder[], from: number, to = FORMAT): string[] {
  const statements: string[] = [];
  for (let format = from + 1; format <= to; format++) {
    for (const folder of folders) statements.push(...readStatements(folder, format));
    statements.push(`INSERT INTO daybit_migrations (version) VALUES (${format})`);
  }
  return statements;
}
