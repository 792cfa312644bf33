// One transaction of the write path: lock the members' rows, decide, write.

import { newAccount } from '../formats/account.js';
import { encodeAccount } from '../formats/account-codec.js';
import type { Source } from '../formats/difference.js';
import { FIRST_SLOT } from '../formats/slots.js';
import type { Call } from '../plumbing/batcher.js';
import { getOrAdd } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { fromRecentMonths } from '../rules/streaks/timeline.js';
import type { Transaction } from '../sql/database.js';
import { lockFreeMembers, type MemberRow, readMembers } from '../sql/members.js';
import { readSlots } from '../sql/users.js';
import { type LoadedAccount, loaded, loadHistories } from '../store/accounts.js';
import type { Changes } from '../store/changes.js';
import { slotRecord } from '../store/directory.js';
import type { Store } from '../store/store.js';
import type { Answer, Job } from './job.js';
import { mayBeReplay, NOTHING_REMEMBERED, type Remembered, remember } from './receipts.js';
import { Turn } from './turn.js';

/** The calls of one member, in the order in which they came. */
export interface Group {
  source: number;
  user: string;
  calls: Call<Job, Answer>[];
}

export interface Written {
  answered: { group: Group; answers: (Answer | Error)[] }[];
  /** Those whose row another transaction holds. */
  locked: Group[];
  /** Those who have something to store and no row yet, in the order in which they came: without a slot, and with one. */
  newUsers: Group[];
  knownUsers: Group[];
  stored: boolean;
  spilledReceipts: number;
}

interface Locked {
  group: Group;
  row: LoadedAccount | undefined;
  hasSlot: boolean;
  remembered: Remembered;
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

/** By source, the rows that `read` finds for the groups. */
async function rowsOf(
  groups: readonly Group[],
  read: (source: number, users: string[]) => Promise<MemberRow[]>,
): Promise<(group: Group) => MemberRow | undefined> {
  const users = new Map<number, string[]>();
  for (const { source, user } of groups) getOrAdd(users, source, () => []).push(user);
  const rows = new Map<number, Map<string, MemberRow>>();
  await Promise.all(
    [...users].map(async ([source, ids]) =>
      rows.set(source, new Map((await read(source, ids)).map((row) => [row.user, row]))),
    ),
  );
  return ({ source, user }) => rows.get(source)?.get(user);
}

function failAlone(group: Group, error: unknown, written: Written): void {
  written.answered.push({ group, answers: group.calls.map(() => error as Error) });
}

/** Decides a member's calls, and adds the outcome to `changes` and `written`. False if it needs their older months. */
function tryTurn(store: Store, member: Locked, changes: Changes, written: Written): boolean {
  try {
    return fromRecentMonths(() => takeTurn(store, member, changes, written) ?? true) ?? false;
  } catch (error) {
    failAlone(member.group, error, written);
    return true;
  }
}

function takeTurn(
  { idempotencyMs }: Store,
  { group, row, remembered, hasSlot }: Locked,
  changes: Changes,
  written: Written,
): undefined {
  const { catalog } = changes;
  const source = catalog.sourcesById.get(group.source) as Source;
  const before = row?.account ?? newAccount;
  const turn = new Turn({ catalog, source, slot: row?.slot ?? FIRST_SLOT, account: before, remembered, idempotencyMs });
  for (const { item } of group.calls) turn.take(item);

  if (!row && turn.account !== before) {
    (hasSlot ? written.knownUsers : written.newUsers).push(group);
    return;
  }
  if (row && turn.account !== before) {
    changes.replace(source, row, turn.account);
    written.stored = true;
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

/** The groups that can be decided now. Those whose row is locked or damaged go into `written`. */
async function sortOut(
  tx: Transaction,
  groups: readonly Group[],
  lockedRowOf: (group: Group) => MemberRow | undefined,
  written: Written,
): Promise<Locked[]> {
  // A row that the lock did not give is either held by another transaction, or does not exist.
  const rowless = groups.filter((group) => !lockedRowOf(group));
  const [heldRowOf, slots] = await Promise.all([
    rowsOf(rowless, (source, users) => readMembers(tx, source, users)),
    readSlots(
      tx,
      rowless.map(({ user }) => user),
    ),
  ]);
  const members: Locked[] = [];
  for (const group of groups) {
    const row = lockedRowOf(group);
    try {
      if (!row && heldRowOf(group)) written.locked.push(group);
      else
        members.push({
          group,
          row: row && loaded(row),
          hasSlot: row !== undefined || slots.has(group.user),
          remembered: NOTHING_REMEMBERED,
        });
    } catch (damage) {
      failAlone(group, damage, written);
    }
  }
  return members;
}

export function writeBatch(store: Store, groups: readonly Group[]): Promise<Written> {
  return store.write(
    (tx) => rowsOf(groups, (source, users) => lockFreeMembers(tx, source, users)),
    async (lockedRowOf, changes, tx) => {
      const written: Written = {
        answered: [],
        locked: [],
        newUsers: [],
        knownUsers: [],
        stored: false,
        spilledReceipts: 0,
      };
      const members = await sortOut(tx, groups, lockedRowOf, written);
      const failed = new Set<Locked>();
      const lookUps = members
        .filter(({ group, row }) => row && group.calls.some(({ item }) => mayBeReplay(item, row.account)))
        .map(async (member) => {
          const jobs = member.group.calls.map(({ item }) => item);
          try {
            member.remembered = await remember(tx, member.row as LoadedAccount, jobs);
          } catch (error) {
            if (!isDamage(error)) throw error;
            failAlone(member.group, error, written);
            failed.add(member);
          }
        });
      await Promise.all(lookUps);

      const needHistory = members.filter((member) => !failed.has(member) && !tryTurn(store, member, changes, written));
      await loadHistories(
        tx,
        needHistory.flatMap(({ row }) => row ?? []),
      );
      for (const member of needHistory) tryTurn(store, member, changes, written);
      return { ...written, spilledReceipts: changes.receipts.length };
    },
  );
}
