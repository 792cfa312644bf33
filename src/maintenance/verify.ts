import { replaceBoards } from '../boards/recount.js';
import type { Source } from '../core/difference.js';
import type { OnProgress } from '../core/progress.js';
import { writeWhole } from '../sql/bitmaps.js';
import { lockCounter, setCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { lockMembers, readFullMembers } from '../sql/members.js';
import { deleteAllMonths, readMonths, writeMonths } from '../sql/months.js';
import { bytesOf } from '../store/bitmap.js';
import type { Store } from '../store/store.js';
import type { Problem, VerifyResult } from './api.js';
import { Auditor } from './audit.js';
import { auditMember, monthRowsOf, sumLedgers } from './audit-members.js';

const LISTED_PROBLEMS = 100;

/** Audits the member again under their lock, since they may have written since the snapshot. */
function repairMember(store: Store, source: Source, user: string): Promise<void> {
  return store.write(
    (tx) => lockMembers(tx, source.id, [user]),
    async (_, changes, tx) => {
      for (const row of await readFullMembers(tx, source.id, [user])) {
        const { slot } = row;
        const months = (await readMonths(tx, source.id, [slot])).get(slot) ?? [];
        const { account } = auditMember(source, row, months, (await sumLedgers(tx, source.id, [slot, slot])).get(slot));
        deleteAllMonths(tx, source.id, slot);
        writeMonths(
          tx,
          monthRowsOf(account.member.timeline).map((marks) => ({ source: source.id, slot, marks })),
        );
        changes.rewrite(source, row, account);
      }
    },
  );
}

/** Holds the fold's lock throughout, so that nothing is folded between the snapshot and its corrections. */
async function repairDerived(store: Store, tx: Transaction, onProgress?: OnProgress): Promise<void> {
  const version = (await lockCounter(tx, 'tick')) + 1;
  const { boards } = await Auditor.run(store, tx, {
    problem: () => {},
    bitmap: async (name, expected) => writeWhole(tx, version, [{ ...name, bytes: bytesOf(expected) }]),
    onProgress,
  });
  await replaceBoards(store, tx, boards);
  // Redis may hold what was wrong. The next process to reach it starts it anew.
  setCounters(tx, { generation: 0 });
}

export async function verify(store: Store, repair: boolean, onProgress?: OnProgress): Promise<VerifyResult> {
  const problems: Problem[] = [];
  const members: [Source, string][] = [];
  let problemCount = 0;
  const { users } = await store.db.snapshot((tx) =>
    Auditor.run(store, tx, {
      problem: (problem) => void (problemCount++ < LISTED_PROBLEMS && problems.push(problem)),
      member: repair ? (source, user) => void members.push([source, user]) : undefined,
      onProgress,
    }),
  );

  const repaired = repair && problemCount > 0;
  if (repaired) {
    for (const [source, user] of members) await repairMember(store, source, user);
    await store.db.snapshot((tx) => repairDerived(store, tx, onProgress), { writes: true });
    await store.upkeep.beat();
  }
  return { ok: problemCount === 0, users, problemCount, problems, repaired };
}
