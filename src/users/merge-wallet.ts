// The part of a merge that is in the programs of one wallet. It reads and decides, and leaves the storing to its caller.

import type { Posting } from '../formats/postings.js';
import type { Receipt } from '../formats/stored-member.js';
import { Payments } from '../members/payments.js';
import { NOTHING_REMEMBERED, receiptsToBring } from '../members/receipts.js';
import { type BatchContext, type Open, Turn } from '../members/turn.js';
import { addAmounts } from '../plumbing/collections.js';
import type { Command } from '../rules/commands.js';
import { NO_FLAGS } from '../rules/member/flags.js';
import { todayOf } from '../rules/member/member.js';
import { hasAnything } from '../rules/member/merge.js';
import type { Source } from '../rules/program/source.js';
import type { LetOff } from '../rules/revokes/paid-days.js';
import { settledNow } from '../rules/streaks/freezes.js';
import { daysOfMask, markedMask } from '../rules/streaks/marks.js';
import { statusOf } from '../rules/views/status.js';
import { afterExpiry } from '../rules/wallets/lots.js';
import { withWallet } from '../rules/wallets/shared.js';
import type { Transaction } from '../sql/database.js';
import type { EntryRow } from '../sql/ledger.js';
import type { UserRow } from '../sql/users.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import { type LoadedMember, unwritten } from '../store/members.js';
import type { MergedProgram } from './results.js';

/** One of the two users, with the flags that they are left with. */
export interface Party extends UserRow {
  user: string;
  accounts: Map<number, LoadedMember>;
  /** For their own rows, which on Citus can be on another server than the other user's. */
  tx: Transaction;
}

export interface Merging {
  tx: Transaction;
  context: BatchContext;
  guest: Party;
  host: Party;
  keepsBalances: boolean;
  actor: string | undefined;
  nowMs: number;
}

export interface MergedWallet {
  /** The guest's turns, one for each program, and the account's. */
  leaving: Turn[];
  joining: Turn;
  /** What the guest's entries mean for the books. The account's are posted as any entry is. */
  postings: Posting[];
  programs: MergedProgram[];
}

export function rowOf({ accounts, user, slot }: Party, source: Source): LoadedMember {
  return accounts.get(source.id) ?? unwritten(source.id, user, { slot, flags: NO_FLAGS });
}

/** Takes a user through some commands, and takes them again whenever a draw needs the stock of another program. */
async function takeTurn(
  merging: Merging,
  party: Party,
  sources: Source[],
  commands: () => [Source, Command][],
): Promise<Turn> {
  const { tx, context, nowMs, actor } = merging;
  const found = sources.map((source) => ({
    source,
    row: rowOf(party, source),
    flags: NO_FLAGS,
    remembered: NOTHING_REMEMBERED,
  }));
  const rolls: number[][] = [];
  for (;;) {
    const turn = new Turn(context, found);
    const jobs = commands().map(([{ id }, command], index) => {
      rolls[index] ??= [];
      return { source: id, user: party.user, command, nowMs, actor, rolls: rolls[index] };
    });
    for (const job of jobs) turn.take(job);
    const failure = turn.answers.find((answer) => answer instanceof Error);
    if (failure) throw failure;
    if (!turn.wantsStockOf) return turn;
    await context.stock?.lock(tx, turn.wantsStockOf, jobs, true);
  }
}

/** An expiry can come before it, and after it if a lot of the guest's is over in the account's zone. */
function mergeEntryIn(entries: readonly EntryRow[], source: number): EntryRow | undefined {
  return entries.find((entry) => entry.source === source && entry.kind === 'merge');
}

function describe({ host, nowMs }: Merging, { accounts, entries }: Turn, source: Source): MergedProgram {
  const [owner, own] = [accounts[0], accounts.find(({ found }) => found.source === source)] as [Open, Open];
  const member = own === owner ? own.stored.member : withWallet(own.stored.member, owner.stored.member);
  const { totalDays, streak, balances, overpaid } = statusOf(host.user, member, source.rules, nowMs);
  const { changes = [] } = mergeEntryIn(entries, source.id) ?? {};
  return { program: source.name, changes, totalDays, streak, balances, overpaid };
}

/** `programs` starts with the wallet's owner. Null if the guest has nothing in any of them. */
export async function mergeWallet(merging: Merging, programs: readonly Source[]): Promise<MergedWallet | null> {
  const { tx, context, guest, host, keepsBalances, nowMs } = merging;
  const owner = programs[0] as Source;
  const memberIn = (source: Source) => rowOf(guest, source).stored.member;
  if (!programs.some((source) => hasAnything(memberIn(source)))) return null;

  const asked = programs.map((source) => ({
    source,
    days: memberIn(source).timeline.months.flatMap((marks) => daysOfMask(marks.month, markedMask(marks))),
  }));
  const paidIn = keepsBalances ? await new Payments(tx, context.catalog).read(owner.id, guest.user, asked) : null;
  // What expired in a program that is empty by now must come along too, or a later revoke would charge for it.
  const merged = programs.filter((source) => hasAnything(memberIn(source)) || paidIn?.(source, []).summary.hasExpiries);
  const leaving: Turn[] = [];
  for (const source of merged)
    leaving.push(await takeTurn(merging, guest, [source], () => [[source, { kind: 'merge_out' }]]));
  const expiries = leaving.flatMap(({ entries }) => entries).filter(({ kind }) => kind === 'expire');

  const arrivals = merged.map((source) => {
    const member = memberIn(source);
    return { source, guest: settledNow(afterExpiry(member, source.rules, nowMs) ?? member, source.rules, nowMs) };
  });
  const joining = await takeTurn(merging, host, [...new Set([owner, ...merged])], () => {
    const letOff: LetOff = new Map();
    return arrivals.map(({ source, guest }) => [
      source,
      { kind: 'merge_in', guest, paid: paidIn?.(source, expiries, letOff) ?? null },
    ]);
  });

  const postings = arrivals.flatMap(({ source: { id, rules }, guest: { changes, balances } }) => {
    const { brought = [] } = mergeEntryIn(joining.entries, id)?.details ?? {};
    const dropped = addAmounts(
      new Map(balances),
      brought.map(([asset, amount]) => [asset, -amount]),
    );
    const posting = { source: id, day: todayOf({ timeZone: null }, rules, nowMs).day, rule: '' };
    return [
      ...changes.map(({ asset, amount }): Posting => ({ ...posting, asset, movement: 'spent', amount: -amount })),
      ...[...dropped].map(([asset, amount]): Posting => ({ ...posting, asset, movement: 'erased', amount })),
    ];
  });
  return { leaving, joining, postings, programs: merged.map((source) => describe(merging, joining, source)) };
}

/** The guest's keys in a program, if they come along and the account lacks them. */
export async function keysToBring(
  { context, guest, host, keepsBalances, nowMs }: Merging,
  source: Source,
): Promise<Receipt[]> {
  if (!keepsBalances || !guest.accounts.has(source.id)) return [];
  return receiptsToBring(
    [guest.tx, rowOf(guest, source)],
    [host.tx, rowOf(host, source)],
    nowMs,
    lifetimesIn(context.catalog),
  );
}
