import { type Engine, type Queries, sql, type Table } from './database.js';

export async function hasTable(queries: Queries, engine: Engine, { name }: Table): Promise<boolean> {
  const statement = {
    sqlite: sql`SELECT 1 FROM sqlite_master WHERE name = ${name}`,
    mysql: sql`SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ${name}`,
    postgres: sql`SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = ANY (current_schemas(false)) AND tablename = ${name}`,
  }[engine];
  return (await queries.all(statement)).length > 0;
}
