import { type ConnectionOptions, createPool, type FieldPacket, type Pool, type PoolConnection } from 'mysql2/promise';
import { isSwitchedOn } from './connections.js';
import { conflictSettings } from './database.js';
import { lacksTls, parseMysqlUrl } from './mysql-url.js';
import { CONNECT_MS, type Driver, type FaultKind, IDLE_SECONDS, LOCK_WAIT_SECONDS, POOL_SIZE } from './server.js';
import { tables } from './tables.js';

const FAULT_KINDS: Record<number, FaultKind> = {
  1020: 'conflict',
  1213: 'conflict',
  1205: 'lock_timeout',
  1062: 'refused_row',
  1290: 'read_only',
  1792: 'read_only',
  1836: 'read_only',
  1874: 'read_only',
  1021: 'disk_full',
  1114: 'disk_full',
  1665: 'statement_log',
  1142: 'denied',
};
/** Text that needs no escaping. */
const PLAIN = /^[\w",.:[\]{}-]*$/;

/** READ COMMITTED takes no gap locks. Strict mode makes a value that does not fit an error. */
const SESSION = `SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
  SET SESSION autocommit = 1, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', innodb_lock_wait_timeout = ${LOCK_WAIT_SECONDS},
  net_read_timeout = ${IDLE_SECONDS}, net_write_timeout = ${IDLE_SECONDS} /*M! , idle_transaction_timeout = ${IDLE_SECONDS} */;
  SELECT VERSION() AS version, @@read_only AS readOnly`;
/** MySQL has no timeout for idle transactions, so each transaction lowers the one for idle connections while it lasts. */
const LIMIT_SILENCE = `SET SESSION wait_timeout = ${IDLE_SECONDS}`;
const REPEATABLE_READ = 'SET TRANSACTION ISOLATION LEVEL REPEATABLE READ';

const BEGIN_ON_MYSQL: Driver['begin'] = {
  single: [],
  transaction: [LIMIT_SILENCE, 'START TRANSACTION'],
  snapshot: [LIMIT_SILENCE, REPEATABLE_READ, 'START TRANSACTION'],
  reading: [REPEATABLE_READ, 'START TRANSACTION'],
  long_reading: [REPEATABLE_READ, 'START TRANSACTION'],
  migration: [LIMIT_SILENCE, "SELECT GET_LOCK(CONCAT('daybit_', CRC32(DATABASE())), 86400)", 'START TRANSACTION'],
};
/** MariaDB has a timeout for idle transactions, which `SESSION` sets once for the connection. */
const BEGIN_ON_MARIADB: Driver['begin'] = {
  ...BEGIN_ON_MYSQL,
  transaction: ['START TRANSACTION'],
  snapshot: BEGIN_ON_MYSQL.reading,
  long_reading: ['SET SESSION idle_transaction_timeout = 0', ...BEGIN_ON_MYSQL.reading],
};

const BYTES_COLUMNS = new Set(
  Object.values(tables).flatMap(({ columns }) =>
    Object.entries(columns).flatMap(([name, type]) => (type.startsWith('bytes') ? name : [])),
  ),
);

type Row = Record<string, unknown>;

/** Text columns are binary here, so that ids compare exactly. The driver gives them as buffers, and this as strings. */
function withText(rows: Row[], fields: FieldPacket[] = []): Row[] {
  for (const { name, orgName } of fields) {
    if (BYTES_COLUMNS.has(orgName || name)) continue;
    for (const row of rows) if (Buffer.isBuffer(row[name])) row[name] = row[name].toString();
  }
  return rows;
}

/** The driver's messages advise options of its own. These advise what a user of Daybit can write in the URL. */
function explainSignIn(error: Error & { code?: string }): never {
  if (error.message.includes("does not match certificate's altnames")) {
    throw new Error(
      `${error.message}. Connect by a name that the certificate has or, if its authority signs for your servers alone, add ssl-mode=VERIFY_CA to the URL`,
    );
  }
  if (error.code !== 'PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED') throw error;
  throw new Error(
    'it takes a password only encrypted. End the URL with ?ssl-mode=VERIFY_IDENTITY for TLS or, on a network that you trust, with ?allowPublicKeyRetrieval=true',
  );
}

async function setUp(connection: PoolConnection): Promise<{ isMariaDb: boolean }> {
  const [replies] = await connection.query(SESSION);
  const server = (replies as { version: string; readOnly: unknown }[][]).at(-1)?.[0];
  // `read_only` does not bind an administrator, whose writes would go to a replica and be lost.
  if (isSwitchedOn(server?.readOnly)) await connection.query('SET SESSION TRANSACTION READ ONLY');
  return { isMariaDb: String(server?.version).includes('MariaDB') };
}

function poolFor(options: ConnectionOptions): Pool {
  return createPool({
    ...options,
    connectionLimit: POOL_SIZE,
    connectTimeout: CONNECT_MS,
    multipleStatements: true,
    trace: false,
  });
}

export function mysqlDriver(url: string): Driver {
  const { options, withoutTls } = parseMysqlUrl(url);
  const firstChoice = poolFor(options);
  const secondChoice = withoutTls && poolFor(withoutTls);
  let pool = firstChoice;
  let isMariaDb = false;
  const prepared = new WeakSet<object>();

  function borrow(): Promise<PoolConnection> {
    return pool.getConnection().catch((error) => {
      if (!secondChoice || !lacksTls(error)) throw error;
      pool = secondChoice;
      return pool.getConnection();
    });
  }

  return {
    engine: 'mysql',
    schema: null,
    readOnlySettings: 'SELECT @@read_only, @@innodb_read_only',
    // These two are getters because only a connection tells whether the server is MariaDB.
    get begin() {
      return isMariaDb ? BEGIN_ON_MARIADB : BEGIN_ON_MYSQL;
    },
    get beforeEnd() {
      return isMariaDb ? [] : ['SET SESSION wait_timeout = DEFAULT'];
    },
    lockWait: (seconds) => `SET SESSION innodb_lock_wait_timeout = ${seconds}`,
    // MySQL runs the first comment, and MariaDB the second from 10.6 on. MariaDB 10.5 waits for locked rows.
    skipLocked: '/*!80001 SKIP LOCKED */ /*M!100600 SKIP LOCKED */',
    async connect() {
      const connection = await borrow().catch(explainSignIn);
      if (!prepared.has(connection.connection)) {
        ({ isMariaDb } = await setUp(connection).catch((error) => {
          connection.destroy();
          throw error;
        }));
        prepared.add(connection.connection);
      }
      return {
        identity: connection.connection,
        async send(statements) {
          const [rows, fields] = await connection.query(statements.join(';'));
          const [replies, columns] = statements.length === 1 ? [[rows], [fields]] : [rows, fields];
          return (replies as Row[][]).map((reply, index) =>
            withText(reply, columns?.[index] as FieldPacket[] | undefined),
          );
        },
        release: () => connection.release(),
        destroy: () => connection.destroy(),
      };
    },
    // Unlike the driver's escaping, both forms mean the same bytes under every character set and SQL mode.
    literal(value) {
      if (typeof value !== 'string') return `X'${value.toString('hex')}'`;
      return PLAIN.test(value) ? `'${value}'` : `X'${Buffer.from(value).toString('hex')}'`;
    },
    conflictClause(table, onConflict) {
      if (!onConflict) return '';
      // INSERT IGNORE would hide other errors too.
      if (onConflict === 'keep') return ` ON DUPLICATE KEY UPDATE ${table.key[0]} = ${table.key[0]}`;
      return ` ON DUPLICATE KEY UPDATE ${conflictSettings(table, onConflict, (column) => `VALUES(${column})`)}`;
    },
    faultKindOf: (error) => FAULT_KINDS[(error as { errno?: number }).errno ?? 0],
    sqlStateOf: (error) => (error as { sqlState?: string }).sqlState,
    async close() {
      await Promise.all([firstChoice.end(), secondChoice?.end()]);
    },
  };
}
