import type { ColumnType, Engine, Table } from './database.js';

/** Names are binary, or compared as bytes: the text collations of MySQL fold case and ignore trailing spaces. */
const TYPES: Record<Engine, Record<string, string>> = {
  sqlite: {
    int: 'INTEGER',
    bigint: 'INTEGER',
    name: 'TEXT',
    text: 'TEXT',
    bytes: 'BLOB',
    serial: 'INTEGER PRIMARY KEY AUTOINCREMENT',
  },
  mysql: {
    int: 'INT',
    bigint: 'BIGINT',
    name: 'VARBINARY(256)',
    text: 'MEDIUMBLOB',
    bytes: 'MEDIUMBLOB',
    serial: 'BIGINT AUTO_INCREMENT PRIMARY KEY',
  },
  postgres: {
    int: 'INTEGER',
    bigint: 'BIGINT',
    name: 'TEXT COLLATE "C"',
    text: 'TEXT',
    bytes: 'BYTEA',
    serial: 'BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY',
  },
};

function columnDefinition(engine: Engine, column: string, type: ColumnType): string {
  return `${column} ${TYPES[engine][type.replace('?', '')]}${type.endsWith('?') ? '' : ' NOT NULL'}`;
}

/** Statements that are safe to run again, since MySQL cannot undo them. */
export function createTable(engine: Engine, table: Table): string[] {
  const lines = Object.entries(table.columns).map(([column, type]) => columnDefinition(engine, column, type));
  if (!Object.values(table.columns).includes('serial')) lines.push(`PRIMARY KEY (${table.key.join(', ')})`);

  const indexes: string[] = [];
  for (const { columns, unique } of table.indexes ?? []) {
    const kind = unique ? 'UNIQUE INDEX' : 'INDEX';
    const name = `${table.name}_${columns.join('_')}`;
    const list = columns.join(', ');
    if (engine === 'mysql') lines.push(`${kind} ${name} (${list})`);
    else indexes.push(`CREATE ${kind} IF NOT EXISTS ${name} ON ${table.name} (${list})`);
  }
  const options = {
    sqlite: table.wide ? ' STRICT' : ' STRICT, WITHOUT ROWID',
    mysql: ' ENGINE = InnoDB',
    postgres: '',
  }[engine];
  return [`CREATE TABLE IF NOT EXISTS ${table.name} (\n  ${lines.join(',\n  ')}\n)${options}`, ...indexes];
}

/** The column must allow null. Then no engine rewrites the table's rows. */
export function addColumn(engine: Engine, table: Table, column: string): string {
  return `ALTER TABLE ${table.name} ADD COLUMN ${columnDefinition(engine, column, table.columns[column] as ColumnType)}`;
}

export function renameColumn(table: Table, from: string, to: string): string {
  return `ALTER TABLE ${table.name} RENAME COLUMN ${from} TO ${to}`;
}

export function createView(engine: Engine, name: string, select: string): string {
  return `${engine === 'sqlite' ? 'CREATE VIEW IF NOT EXISTS' : 'CREATE OR REPLACE VIEW'} ${name} AS\n${select}`;
}

export function tableExists(engine: Engine, name: string): string {
  return {
    sqlite: `SELECT 1 FROM sqlite_master WHERE name = '${name}'`,
    mysql: `SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '${name}'`,
    postgres: `SELECT 1 FROM pg_catalog.pg_tables WHERE schemaname = ANY (current_schemas(false)) AND tablename = '${name}'`,
  }[engine];
}

export function mysqlColumnExists(table: Table, column: string): string {
  return `SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = '${table.name}' AND column_name = '${column}'`;
}
