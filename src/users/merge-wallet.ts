// The part of a merge that is in the programs of one wallet.

import type { Attempt } from '../members/attempt.js';
import { Pending } from '../members/pending.js';
import type { Write } from '../members/write.js';
import { addAmounts } from '../plumbing/collections.js';
import type { Command } from '../rules/commands.js';
import type { Draft } from '../rules/member/draft.js';
import type { Member } from '../rules/member/member.js';
import { hasAnything } from '../rules/member/merge.js';
import { bookedDayAt, type Source } from '../rules/program/source.js';
import type { MergedMemos } from '../rules/reversals/reversible.js';
import type { Forgiven } from '../rules/revokes/paid-days.js';
import { settledNow } from '../rules/streaks/freezes.js';
import { statusOf } from '../rules/views/status.js';
import { afterExpiry } from '../rules/wallets/lots.js';
import type { EntryRow } from '../sql/ledger.js';
import { deleteMemos } from '../sql/memos.js';
import { canReverseAny, readMergedMemos } from './merge-memos.js';
import type { Party } from './party.js';
import type { MergedProgram } from './results.js';

export interface Merge {
  guest: Party;
  account: Party;
  keepsBalances: boolean;
  dryRun: boolean;
  actor: string | undefined;
  nowMs: number;
}

/** An expiry can come before it, and also after it if one of the guest's lots is over in the account's zone. */
function mergeEntryIn({ entries }: Attempt, { id }: Source): EntryRow | undefined {
  return entries.find(({ source, kind }) => source === id && kind === 'merge');
}

/**
 * Books what left the guest and did not reach the account: the freezes that settling spent, and the balances that were
 * dropped. The account's entry is booked as any other is.
 */
function postLosses({ account, nowMs }: Merge, source: Source, guest: Draft, entry: EntryRow | undefined): void {
  const { postings } = account.context.changes.effects;
  const [{ id }, day] = [source, bookedDayAt(source, nowMs)];
  const brought = (entry?.details?.brought ?? []).map(([asset, amount]) => [asset, -amount] as const);
  for (const { asset, amount } of guest.changes) postings.add(id, day, asset, 'spent', '', -amount);
  postings.addBalances(id, day, 'erased', addAmounts(new Map(guest.balances), brought));
}

/** `programs` are the wallet's owner, and then the guest's other programs in it. Gives those that had something to bring. */
export async function mergeWallet(merge: Merge, programs: readonly Source[]): Promise<MergedProgram[]> {
  const { guest, account, keepsBalances, dryRun, actor, nowMs } = merge;
  const owner = programs[0] as Source;
  const guestIn = (source: Source): Member => guest.rowIn(source).stored.member;
  const memos = new Map<number, MergedMemos>();
  const bringing = new Set<Source>();
  for (const source of programs) {
    const read = keepsBalances ? await readMergedMemos(guest, account, source) : undefined;
    if (read) memos.set(source.id, read);
    const canReverse = async () => (read ? read.brought !== null || !read.guest.isEmpty : canReverseAny(guest, source));
    if (hasAnything(guestIn(source)) || (await canReverse())) bringing.add(source);
  }
  if (bringing.size === 0) return [];
  const writeOf = ({ user }: Party, { id }: Source, command: Command): Write => {
    return { source: id, user, command, nowMs, actor, isBrief: true };
  };

  const paidIn = keepsBalances ? await guest.context.payments.read(guest.rowIn(owner)) : null;
  // What expired in a program that is empty by now must come along too, or a later revoke would charge for it.
  const hasExpiries = (source: Source): boolean => paidIn?.(source, [], new Pending([])).summary.hasExpiries === true;
  const merged = programs.filter((source) => bringing.has(source) || hasExpiries(source));
  const expiries: EntryRow[] = [];
  for (const source of merged) {
    const leaving = new Pending([writeOf(guest, source, { kind: 'merge_out' })], [guest.rowIn(source)]);
    expiries.push(...(await guest.decide(leaving)).entries.filter(({ kind }) => kind === 'expire'));
  }

  const arrivals = merged.map((source) => {
    const [member, { rules }] = [guestIn(source), source];
    return { source, member: settledNow(afterExpiry(member, rules, nowMs) ?? member, rules, nowMs) };
  });
  const joining = new Pending(
    arrivals.map(({ source, member }) => writeOf(account, source, { kind: 'merge_in', guest: member })),
    [...new Set([owner, ...merged])].map((source) => account.rowIn(source)),
  );
  let forgiven: Forgiven;
  joining.provide((write, source) => {
    // The programs of a wallet share it, and each attempt starts it anew.
    if (write === joining.writes[0]) forgiven = new Map();
    return { paid: paidIn?.(source, expiries, joining, forgiven), merged: memos.get(source.id) };
  });
  const joined = await account.decide(joining);

  return arrivals.map(({ source, member }) => {
    const entry = mergeEntryIn(joined, source);
    if (!dryRun) postLosses(merge, source, member, entry);
    if (!dryRun) deleteMemos(guest.context.tx, source.id, guest.slot);
    const after = joined.memberIn(joined.rowIn(source.id));
    const { totalDays, streak, balances, overpaid } = statusOf(account.user, after, source.rules, nowMs);
    return { program: source.name, changes: entry?.changes ?? [], totalDays, streak, balances, overpaid };
  });
}
