import { partlyWritten } from '../../plumbing/errors.js';
import type { Source } from '../../rules/program/source.js';
import { distrustRedis, readCounters, setDamaged } from '../../sql/counters.js';
import { startRecount } from '../../sql/tasks.js';
import { readSlots } from '../../sql/users.js';
import type { Store } from '../../store/store.js';
import type { Tasks } from '../../store/tasks.js';
import type { Problem, VerifyOptions, VerifyResult } from '../api.js';
import { giveBack } from '../early-expiries.js';
import { repairBitmaps, repairBooks, repairMember } from './repair.js';
import { type SuspectRecord, Verifier } from './verifier.js';

const LISTED_PROBLEMS = 100;
/** So many suspect records get a second look. Any more are taken to be wrong. */
const MOST_SUSPECTS = 100_000;

/** Where an audit found something wrong. */
interface Faults {
  members: [Source, string][];
  earlyExpiries: [Source, string][];
  shards: Set<number>;
  /** The names of the programs whose boards are wrong, or may be once their members are mended. */
  boards: Set<string>;
  books: boolean;
}

async function audit(store: Store, { repair, onProgress }: VerifyOptions): Promise<[VerifyResult, Faults]> {
  const problems: Problem[] = [];
  const faults: Faults = { members: [], earlyExpiries: [], shards: new Set(), boards: new Set(), books: false };
  let problemCount = 0;
  const suspects: SuspectRecord[] = [];
  const note = (problem: Problem): void => {
    if (problemCount++ < LISTED_PROBLEMS) problems.push(problem);
    faults.books ||= problem.kind === 'books' || problem.needsDecision === true;
    if (problem.kind === 'board' || problem.kind === 'counters') faults.boards.add(problem.source);
  };
  const noteRecord = ({ source, user }: SuspectRecord): void =>
    note({ kind: 'cache', source, user, detail: 'The record in Redis is not the one in SQL.' });
  const { users } = await store.db.longSnapshot((tx) =>
    Verifier.run(store, tx, {
      problem: note,
      member: repair ? (source, user) => void faults.members.push([source, user]) : undefined,
      earlyExpiry: repair ? (source, user) => void faults.earlyExpiries.push([source, user]) : undefined,
      record: (suspect) => void (suspects.length < MOST_SUSPECTS ? suspects.push(suspect) : noteRecord(suspect)),
      bitmap: ({ name }) => void faults.shards.add(name.shard),
      onProgress,
    }),
  );
  // A user who was erased or merged after the snapshot and came back has a new slot, and their versions start again.
  // It is asked only now, since a database in memory has no connection beside the snapshot's.
  const slots = await readSlots(store.db, [...new Set(suspects.map(({ user }) => user))]);
  for (const suspect of suspects) if (slots.get(suspect.user) === suspect.slot) noteRecord(suspect);
  return [{ ok: problemCount === 0, users, problemCount, problems, repaired: false }, faults];
}

/** Says whether all of it was mended. */
async function repairAll(store: Store, tasks: Tasks, faults: Faults, trustLedger: boolean): Promise<boolean> {
  const mended: boolean[] = [];
  // A wallet's owner comes first: it must still see the damaged packs that the repair of its other programs gives up.
  const ownersFirst = faults.members.toSorted(([a], [b]) => Number(a.wallet !== a.id) - Number(b.wallet !== b.id));
  for (const [source, user] of ownersFirst) mended.push(await repairMember(store, source, user, trustLedger));
  for (const [source, user] of faults.earlyExpiries) mended.push(await giveBack(store, source, user));
  for (const shard of faults.shards) mended.push(await repairBitmaps(store, shard));
  if (faults.books) await repairBooks(store);
  const { sources, config } = await store.catalogs.latest();
  await store.db.transaction(async (tx) => {
    // Redis may hold what was wrong.
    await distrustRedis(tx);
    for (const { id, name, kind } of sources.values())
      if (kind === 'program' && faults.boards.has(name)) startRecount(tx, id, config);
  });
  await store.sync.checkNow();
  await tasks.finish('recount');
  return mended.every(Boolean);
}

/** Only reads. */
export async function findProblems(store: Store, options: Pick<VerifyOptions, 'onProgress'>): Promise<VerifyResult> {
  return (await audit(store, options))[0];
}

export async function verify(store: Store, tasks: Tasks, options: VerifyOptions): Promise<VerifyResult> {
  if (store.sync.sqlProgress.tasks > 0) await tasks.begin('fill_books');
  // A deleted program's entries count in its wallet until they are gone, and no repair would mend a damaged one.
  await tasks.finish('purge');
  const [result, faults] = await audit(store, options);
  if (options.repair && !result.ok) {
    result.repaired = await repairAll(store, tasks, faults, options.trustLedger ?? false).catch((error) => {
      throw partlyWritten(error);
    });
  }
  // For the health check. A database that only reads is no reason to keep the result back.
  const isDamaged = !result.ok && !result.repaired;
  if (Boolean((await readCounters(store.db)).damaged) !== isDamaged)
    await store.db.transaction(async (tx) => setDamaged(tx, isDamaged)).catch(store.onError);
  return result;
}
