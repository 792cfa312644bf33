import { batched } from '../plumbing/batcher.js';
import type { Database, Queries, Statement, Transaction } from '../sql/database.js';

/** Of a server's ten connections. On SQLite, it is how many of these reads can stand before a write. */
const READS_AT_ONCE = 4;

export interface ReadShare extends Queries {
  snapshot<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

/** The database for reads that each need a query of their own, such as ledgers. However many come, writes keep their share. */
export function readShareOf(db: Database): ReadShare {
  const turns = batched<() => Promise<unknown>, unknown>(1, READS_AT_ONCE, (reads) =>
    Promise.all(reads.map((read) => read())),
  );
  const inTurn = <Result>(read: () => Promise<Result>): Promise<Result> => turns.submit(read) as Promise<Result>;
  return {
    all: <Row>(statement: Statement) => inTurn(() => db.all<Row>(statement)),
    snapshot: (work) => inTurn(() => db.snapshot(work)),
  };
}
