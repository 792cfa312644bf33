// Settings of a server that let a crash lose a write that was answered, and that no client can override.

import type { Database } from '../sql/database.js';
import { askEveryServer } from '../sql/partitions.js';
import { readPartitionSettings, readServerFacts } from '../sql/server-facts.js';
import type { HealthProblem } from './results.js';

function problem(server: string, name: string, value: string, safeValue: string): HealthProblem {
  const detail = `On ${server}, ${name} is ${value}, so a crash can lose check-ins that were answered. Set it to ${safeValue}.`;
  return { code: 'not_durable', detail };
}

/** A server of partitions that does not answer is left out, because `worker_down` reports it. */
export async function durabilityProblems(db: Database): Promise<HealthProblem[]> {
  // Daybit makes SQLite's settings itself.
  if (db.engine === 'sqlite') return [];
  const [facts, workers] = await Promise.all([
    readServerFacts(db),
    askEveryServer(db, async ([first], address) => {
      const { fsync } = await readPartitionSettings(first as Database);
      return fsync === 'on' ? [] : problem(`the worker at ${address}`, 'fsync', fsync, 'on');
    }),
  ]);
  const unsafe = facts.durability.filter(({ safe }) => !safe);
  return [
    ...unsafe.map(({ name, value, safeValue }) => problem('the SQL server', name, value, safeValue)),
    ...workers.answers.flat().sort((one, other) => one.detail.localeCompare(other.detail)),
  ];
}
