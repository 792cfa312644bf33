import { partlyWritten } from '../../plumbing/errors.js';
import type { OnProgress } from '../../plumbing/progress.js';
import { readCounters, setDamaged } from '../../sql/counters.js';
import { readSlots } from '../../sql/users.js';
import type { Store } from '../../store/store.js';
import type { Sweeps } from '../../store/sweeps.js';
import { dropLeftovers } from '../drop-leftovers.js';
import type { VerifyResult } from '../results.js';
import { undoEarlyJobs } from './clock-jump.js';
import type { Findings } from './findings.js';
import { repairAll } from './repair.js';
import { verifySnapshot } from './verifier.js';

/**
 * A user who was erased or merged after the snapshot, and came back, has a new slot and a record whose versions start
 * again. That is no fault. This is asked after the snapshot, because a database in memory has only one connection.
 */
async function resultOf(store: Store, findings: Findings): Promise<VerifyResult> {
  const slots = await readSlots(store.db, [...new Set(findings.doubtfulRecords.map(({ user }) => user))]);
  for (const { source, user, slot } of findings.doubtfulRecords)
    if (slots.get(user) === slot) findings.addWrongRecord(source, user);
  const { users, problemCount, problems } = findings;
  return { ok: problemCount === 0, users, problemCount, problems, repaired: false };
}

/** Unlike `verify`, it writes nothing at all. */
export async function findProblems(store: Store, options: { onProgress?: OnProgress }): Promise<VerifyResult> {
  return resultOf(store, await verifySnapshot(store, options));
}

export async function verify(
  store: Store,
  sweeps: Sweeps,
  { repair, trustLedger = false, onProgress }: { repair?: boolean; trustLedger?: boolean; onProgress?: OnProgress },
): Promise<VerifyResult> {
  if (repair) await undoEarlyJobs(store, sweeps);
  await dropLeftovers(store);
  if (store.sync.sqlProgress.sweeps > 0) await sweeps.begin('fill_books');
  // A deleted program's entries count in its wallet until they are purged, and no repair would mend a damaged one.
  await sweeps.finish('purge');

  const findings = await verifySnapshot(store, { listsMembers: repair, onProgress });
  const result = await resultOf(store, findings);
  if (repair && !result.ok) {
    result.repaired = await repairAll(store, sweeps, findings, trustLedger).catch((error) => {
      throw partlyWritten(error);
    });
  }
  // The health check reports this flag. If the database takes no writes, the caller still gets the result.
  const isDamaged = !result.ok && !result.repaired;
  if (Boolean((await readCounters(store.db)).damaged) !== isDamaged)
    await store.db.transaction(async (tx) => setDamaged(tx, isDamaged)).catch(store.onError);
  return result;
}
