import { onTestFinished } from 'vitest';
import { openDatabase } from '../../src/sql/open.js';
import { until } from '../support/until.js';

/** Holds the rows of a select as a DBA's session would, until the function that it gives is called. */
export async function holdLock(database, select) {
  const db = await openDatabase(database);
  let isHeld = false;
  let isWanted = true;
  const holding = db.transaction(async (tx) => {
    isHeld = (await tx.lock({ parts: [select], values: [] })).length > 0;
    await until(async () => (await tx.all({ parts: ['SELECT 1'], values: [] })) && !isWanted, 60_000);
  });
  const release = async () => {
    isWanted = false;
    await holding.finally(() => db.close());
  };
  onTestFinished(release);
  await until(() => isHeld);
  return release;
}
