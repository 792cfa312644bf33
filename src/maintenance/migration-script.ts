// The migrations that a database still needs, for a DBA to run.
import { existsSync } from 'node:fs';
import { messageOf } from '../plumbing/errors.js';
import { type Engine, type Queries, type Statement, sql } from '../sql/database.js';
import { FORMAT, formatAfter } from '../sql/migration-files.js';
import { migrationStatements, readMigration } from '../sql/migrations.js';
import { engineOf, openDatabase } from '../sql/open.js';
import { requireFitPostgres } from '../sql/postgres-fitness.js';
import { enterSchema } from '../sql/postgres-schema.js';
import { ServerDatabase } from '../sql/server.js';

export interface MigrationScript {
  engine: Engine;
  /** The format that the statements start from; 0 for an empty database. It is `to` if the database has a part of that, or all. */
  from: number;
  to: number;
  statements: string[];
  /** Why the database could not be asked. The statements are then those for an empty one. */
  unreachable?: string;
}

type Connection = Queries & { close(): unknown };

/** Answers like an empty database, in place of one that cannot be reached. */
const EMPTY: Queries = { all: async () => [] };

/** The usual way to open SQLite would create the file, and set its journal mode. */
async function openSqliteAsItIs(path: string): Promise<Connection> {
  const { default: Sqlite } = await import('better-sqlite3');
  const file = new Sqlite(existsSync(path) ? path : ':memory:');
  return {
    all: async <Row>({ parts, values }: Statement) => file.prepare(parts.join('?')).all(values) as Row[],
    close: () => file.close(),
  };
}

/** Changes nothing. */
export async function migrationScript(address: string): Promise<MigrationScript> {
  const engine = engineOf(address);
  const db: Connection = await (engine === 'sqlite' ? openSqliteAsItIs(address) : openDatabase(address));
  try {
    const unreachable = await db.all(sql`SELECT 1`).then(() => undefined, messageOf);
    if (unreachable === undefined && db instanceof ServerDatabase && engine === 'postgres')
      await requireFitPostgres(db);
    const asked = unreachable === undefined ? db : EMPTY;
    const from = await readMigration(asked, engine);
    const statements = await migrationStatements(asked, engine, from);
    if (statements.length > 0 && db instanceof ServerDatabase && db.schema)
      statements.unshift(...enterSchema(db.schema, from === 0));
    return { engine, from: formatAfter(from), to: FORMAT, statements, unreachable };
  } finally {
    await db.close();
  }
}
