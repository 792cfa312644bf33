// One transaction of the write path: lock the members' rows, decide, write.
import { newAccount } from '../core/account.js';
import { encodeAccount } from '../core/account-codec.js';
import type { Call } from '../core/batcher.js';
import { getOrAdd } from '../core/collections.js';
import type { Source } from '../core/difference.js';
import { ifHeld, NEEDS_HISTORY } from '../core/timeline.js';
import type { Transaction } from '../sql/database.js';
import { readEntry } from '../sql/ledger.js';
import { lockMembers, type MemberRow } from '../sql/members.js';
import { readReceipts } from '../sql/receipts.js';
import { type LoadedAccount, loaded, loadHistories } from '../store/accounts.js';
import type { Changes } from '../store/changes.js';
import { slotRecord } from '../store/directory.js';
import type { Store } from '../store/store.js';
import type { Answer, Job } from './job.js';
import { findReceipt, type Remembered, Turn } from './turn.js';

/** The calls of one member, in the order in which they came. */
export interface Group {
  source: number;
  user: string;
  calls: Call<Job, Answer>[];
}

export interface Written {
  answered: { group: Group; answers: Turn['answers'] }[];
  /** Those who have something to store and no row yet, in the order in which they came. */
  unregistered: Group[];
  spilledReceipts: number;
}

interface Locked {
  group: Group;
  row: LoadedAccount | undefined;
  remembered?: Remembered;
}

export function groupByMember(calls: readonly Call<Job, Answer>[]): Group[] {
  const groups: Group[] = [];
  const bySource = new Map<number, Map<string, Group>>();
  for (const call of calls) {
    const { source, user } = call.item;
    const byUser = getOrAdd(bySource, source, () => new Map());
    const known = byUser.get(user);
    if (known) known.calls.push(call);
    else byUser.set(user, groups[groups.push({ source, user, calls: [call] }) - 1]);
  }
  return groups;
}

/** Every process locks in the same order, by source and then by id, so no two wait for each other. */
async function lockGroups(tx: Transaction, groups: readonly Group[]): Promise<Locked[]> {
  const users = new Map<number, string[]>();
  for (const { source, user } of groups) getOrAdd(users, source, () => []).push(user);
  const rows = new Map<number, Map<string, MemberRow>>();
  const locks = [...users]
    .sort(([a], [b]) => a - b)
    .map(async ([source, ids]) =>
      rows.set(source, new Map((await lockMembers(tx, source, ids)).map((row) => [row.user, row]))),
    );
  await Promise.all(locks);
  return groups.flatMap((group) => {
    const row = rows.get(group.source)?.get(group.user);
    try {
      return { group, row: row && loaded(row) };
    } catch (damage) {
      for (const call of group.calls) call.reject(damage);
      return [];
    }
  });
}

function mayBeReplayed({ group, row }: Locked): boolean {
  return group.calls.some(
    ({ item }) =>
      item.idempotency && row && (row.account.spilledUntilMs > item.nowMs || findReceipt(row.account, [], item)),
  );
}

async function remember(
  tx: Transaction,
  { source, slot, account }: LoadedAccount,
  jobs: readonly Job[],
): Promise<Remembered> {
  const keys = jobs.flatMap(({ idempotency }) => idempotency?.key ?? []);
  const receipts = account.spilledUntilMs > 0 ? await readReceipts(tx, source, slot, keys) : [];
  const links = new Set(jobs.flatMap((job) => findReceipt(account, receipts, job)?.entry ?? []));
  const entries = await Promise.all([...links].map((link) => readEntry(tx, source, slot, link)));
  return { receipts, entries: entries.filter((entry) => entry !== undefined) };
}

function takeTurn({ group, row, remembered }: Locked, changes: Changes, written: Written): void {
  const source = changes.catalog.sourcesById.get(group.source) as Source;
  const before = row?.account ?? newAccount;
  const turn = new Turn(changes.catalog, source, row?.slot ?? 0, before, remembered);
  for (const { item } of group.calls) turn.take(item);

  if (!row && turn.account !== before) {
    written.unregistered.push(group);
    return;
  }
  if (row && turn.account !== before) {
    changes.replace(source, row, turn.account);
    changes.entries.push(...turn.entries);
    changes.deliveries.push(...turn.deliveries);
    for (const receipt of turn.spilled) changes.receipts.push({ source: row.source, slot: row.slot, receipt });
  } else if (row && source.kind === 'program' && group.calls[0]?.item.command.kind === 'check_in') {
    // Redis missed this repeated tap. It can answer the next.
    changes.records.push({ source: source.id, user: row.user, bytes: encodeAccount(loaded(row).account).head });
  }
  if (row && source.kind === 'event') changes.records.push(slotRecord(row.user, row.slot));
  written.answered.push({ group, answers: turn.answers });
}

export function writeBatch(store: Store, groups: readonly Group[]): Promise<Written> {
  return store.write(
    (tx) => lockGroups(tx, groups),
    async (members, changes, tx) => {
      const lookUps = members.filter(mayBeReplayed).map(async (member) => {
        const jobs = member.group.calls.map(({ item }) => item);
        member.remembered = await remember(tx, member.row as LoadedAccount, jobs);
      });
      await Promise.all(lookUps);

      const written: Written = { answered: [], unregistered: [], spilledReceipts: 0 };
      const needHistory = members.filter(
        (member) => ifHeld(() => takeTurn(member, changes, written)) === NEEDS_HISTORY,
      );
      await loadHistories(
        tx,
        needHistory.flatMap(({ row }) => row ?? []),
      );
      for (const member of needHistory) takeTurn(member, changes, written);
      return { ...written, spilledReceipts: changes.receipts.length };
    },
  );
}
