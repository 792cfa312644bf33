// Questions to all workers, which a silent one delays only briefly. Without Citus there is nobody to ask.
import { DaybitError } from '../../plumbing/errors.js';
import { withDeadline } from '../../plumbing/waiting.js';
import { type Database, type Statement, sql } from '../database.js';
import { partitionsByServer } from '../partitions.js';
import { CONNECT_MS } from '../server.js';

/** A worker that did not answer. */
export interface Unreachable {
  address: string;
  error: unknown;
}

/** Asks the workers side by side. `ask` gets the partitions of one. */
export async function askEveryWorker<Answer>(
  db: Database,
  ask: (partitions: Database[]) => Promise<Answer>,
): Promise<{ answers: Answer[]; unreachable: Unreachable[] }> {
  const answers: Answer[] = [];
  const unreachable: Unreachable[] = [];
  const asked = [...(db.serverOf ? partitionsByServer(db) : [])].map(([address, partitions]) => {
    const late = (): Error =>
      new DaybitError('unavailable', `The worker at ${address} gave no reply in ${CONNECT_MS / 1000} s.`);
    return withDeadline(ask(partitions), CONNECT_MS, late).then(
      (answer) => answers.push(answer),
      (error) => unreachable.push({ address, error }),
    );
  });
  await Promise.all(asked);
  return { answers, unreachable };
}

/** The rows that a statement gives in one partition of each worker. It fails unless all answer. */
async function readOnEveryWorker<Row>(db: Database, statement: Statement): Promise<Row[]> {
  const { answers, unreachable } = await askEveryWorker(db, ([first]) => (first as Database).all<Row>(statement));
  if (unreachable[0]) throw unreachable[0].error;
  return answers.flat();
}

/** Call it before taking locks for work on all users, or healthy workers' users would wait with it for a silent one. */
export async function requireEveryWorker(db: Database): Promise<void> {
  await readOnEveryWorker(db, sql`SELECT number FROM daybit_partitions WHERE number >= 0`);
}

/** A transaction that is prepared to commit has locks, but no process. */
const PREPARED_WRITES = `SELECT 1 FROM pg_locks WHERE pid IS NULL AND strpos(relation::regclass::text, 'daybit_') > 0
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) LIMIT 1`;

/** After a crash, a worker can lack its half of a commit until Citus finishes that. Call it while no commit is under way. */
export async function requireFinishedCommits(db: Database): Promise<void> {
  // As the argument of a function, a query of the catalog runs on the partition's worker and not on the coordinator.
  const workers = await readOnEveryWorker<{ found: string }>(
    db,
    sql`SELECT query_to_xml(${PREPARED_WRITES}, false, true, '')::text AS found FROM daybit_partitions WHERE number >= 0`,
  );
  if (workers.some(({ found }) => found !== ''))
    throw new DaybitError('unavailable', 'Citus has yet to finish a commit on a worker. Try again in a few seconds.');
}
