import { batched } from '../plumbing/batcher.js';
import type { Database, Queries, Statement, Transaction } from '../sql/database.js';
import { forPartition } from '../sql/partitions.js';

/** These reads use at most this many of a server's ten connections. On SQLite, a write waits for at most this many. */
const READS_AT_ONCE = 4;
const ALL_PARTITIONS = -1;

export interface ReadShare extends Queries {
  snapshot<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

interface Read {
  partition: number | undefined;
  run(): Promise<unknown>;
}

/** The database for reads that each need a query of their own, such as ledgers. They queue, so they cannot crowd out writes. */
export function readShareOf(db: Database): ReadShare {
  const queue = batched<Read, unknown>(1, READS_AT_ONCE, (reads) => Promise.all(reads.map(({ run }) => run())), {
    lineOf: ({ partition }) => partition ?? ALL_PARTITIONS,
    serverOf: (line) => (line === ALL_PARTITIONS ? '' : (db.serverOf?.(line) ?? '')),
  });
  const shareOf = (partition?: number): ReadShare => {
    const own = forPartition(db, partition);
    const queued = <Result>(run: () => Promise<Result>): Promise<Result> =>
      queue.submit({ partition, run }) as Promise<Result>;
    return {
      partition,
      inPartition: db.inPartition && shareOf,
      all: <Row>(statement: Statement) => queued(() => own.all<Row>(statement)),
      snapshot: (work) => queued(() => own.snapshot(work)),
    };
  };
  return shareOf();
}
