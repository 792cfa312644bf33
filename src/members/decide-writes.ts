// Answers one user's writes in order: each from its receipt if it is a replay, and otherwise by its rule.

import type { Amounts } from '../input/fields.js';
import { appended } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { earnsPlace } from '../rules/check-in.js';
import { decide, definitionOf } from '../rules/commands.js';
import { type Decision, type Outside, refuse } from '../rules/decision.js';
import type { Member } from '../rules/member/member.js';
import type { Chance } from '../rules/pools/draw.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry, WriteResult } from '../rules/results.js';
import type { EntryPosition } from '../rules/tasks/task-count.js';
import { costOf } from '../rules/wallets/balance-commands.js';
import { expiriesOf } from '../rules/wallets/expiries.js';
import type { EntryRow } from '../sql/ledger.js';
import type { OpenRow } from '../store/changes.js';
import { refuseOthersPools } from '../store/wallet-pools.js';
import { type EpochDay, FIRST_DAY, later, utcDayOf } from '../time/days.js';
import { resultOf } from './answers.js';
import { Attempt, type Context } from './attempt.js';
import { ledgerEntryOf, nextEntryRow } from './entries.js';
import type { Pending } from './pending.js';
import { entriesOfWrite, firstWriteOf } from './receipts.js';
import type { Answer, Write } from './write.js';

const NOTHING_OUTSIDE: Outside = { chance: null };

/** The `cost` that the result of an entry's write showed, if the entry keeps that. */
function priceIn({ kind, details }: EntryRow): Amounts | undefined {
  return kind === 'buy' ? costOf(details?.charged ?? []) : details?.series?.cost;
}

function replay(write: Write, own: OpenRow, attempt: Attempt, context: Context): WriteResult | undefined {
  // The first write with the key may be of this very attempt.
  const { receipts = [], entries: stored = [] } = attempt.pending.remembered ?? {};
  const known = { receipts: [...attempt.receipts, ...receipts], entries: [...attempt.entries, ...stored] };
  const first = firstWriteOf(write, own, known, context.lifetimes);
  if (!first) return undefined;
  const { outcome, day } = first.receipt;
  const entries = first.entry
    ? entriesOfWrite(first.entry, known.entries).map((row) => ledgerEntryOf(context.catalog.settings, row))
    : [];
  const { listsEntries } = definitionOf(write.command);
  const changes = entries.flatMap((entry) => entry.changes);
  // Days that all counted already had no entry, and cost nothing.
  const cost = first.entry ? priceIn(first.entry) : listsEntries && outcome === 'duplicate' ? {} : undefined;
  const decision = { outcome, day: day ?? undefined, changes, cost };
  const result = resultOf(write, own.source, decision, attempt.memberIn(own), entries.at(-1) ?? null);
  return { ...result, replayed: true, ...(listsEntries && { entries }) };
}

/** What a rule gets if anything has been fetched for its user. */
function withFetched(
  chance: Chance | null,
  write: Write,
  source: Source,
  { pending, wallet, entries }: Attempt,
  expiries: readonly Decision[] | null,
): Outside {
  // The expiries are not among the entries yet, but for the rule they have happened.
  const expired = expiries?.flatMap((expiry) => nextEntryRow(write, wallet, expiry) ?? []) ?? [];
  const newEntries = [...entries, ...expired];
  return Object.assign({ chance }, ...pending.providers.map((provide) => provide(write, source, newEntries)));
}

/** Where the write's entry will be filed. The expiries come before it, if they are in the same row. */
function nextPosition(
  write: Write,
  own: OpenRow,
  { wallet }: Attempt,
  expiries: readonly Decision[] | null,
): EntryPosition {
  const { version, ledgerDay } = own.stored;
  const expired = own === wallet ? (expiries?.length ?? 0) : 0;
  return [own.row.slot, later(ledgerDay ?? FIRST_DAY, utcDayOf(write.nowMs)), version + expired + 1];
}

/** Runs the write's rule, and tells `pending` what that lacked. */
function decisionOn(
  write: Write,
  own: OpenRow,
  member: Member,
  expiries: readonly Decision[] | null,
  attempt: Attempt,
  { stock }: Context,
): Decision {
  if (write.isErased) return refuse('erased');
  const { pending } = attempt;
  const { source } = own;
  const { movesItems, needsPosition } = definitionOf(write.command);
  const hasStock = source.rules.pools.size > 0 || movesItems === 'sells';
  const chance = stock && hasStock ? stock.chanceFor(write, source, attempt) : null;
  let outside = chance ? { chance } : NOTHING_OUTSIDE;
  if (pending.providers.length > 0) outside = withFetched(chance, write, source, attempt, expiries);
  if (needsPosition) outside = { ...outside, position: nextPosition(write, own, attempt, expiries) };
  const decision = decide(member, write.command, source.rules, write.nowMs, outside);
  if (decision.need) pending.need(decision.need);
  if (decision.outcome !== 'refused' && !write.dryRun) chance?.claim();
  return decision;
}

/** The caller's key belongs to the write's last entry, to which its receipt leads. */
function storeEarlier(write: Write, own: OpenRow, steps: readonly Decision[], attempt: Attempt): LedgerEntry[] {
  const { isSentOnlyOnRequest } = definitionOf(write.command);
  return steps.map((step) => attempt.storeStep({ ...write, idempotency: undefined }, own, step, isSentOnlyOnRequest));
}

/** A result tells what all the entries of its write have paid. */
function withEarlier(decision: Decision): Decision {
  const { earlier } = decision;
  return earlier ? { ...decision, changes: [...earlier, decision].flatMap(({ changes }) => changes) } : decision;
}

function makeWrite(write: Write, own: OpenRow, attempt: Attempt, context: Context): Answer {
  const { command, nowMs, dryRun } = write;
  const { wallet } = attempt;
  refuseOthersPools(context.catalog, own.source, command);
  // The rule never sees what has expired. That gets entries of its own, but only if the write stores anything.
  const expiries = expiriesOf(wallet.stored.member, wallet.source, nowMs);
  if (command.kind === 'expire') {
    if (!dryRun) attempt.expire(write, expiries);
    return { outcome: expiries ? 'recorded' : 'duplicate' };
  }

  const before = attempt.memberIn(own, expiries?.at(-1)?.next ?? undefined);
  const decision = decisionOn(write, own, before, expiries, attempt, context);
  const isStored = !dryRun && decision.outcome !== 'refused' && Boolean(decision.next || write.idempotency);
  if (isStored) attempt.expire(write, expiries);
  const earlier = isStored && decision.earlier ? storeEarlier(write, own, decision.earlier, attempt) : undefined;
  const entry = isStored ? attempt.store(write, own, decision) : null;

  const after = decision.next ?? before;
  if (entry && earnsPlace(decision, own.source, nowMs)) {
    const result = resultOf(write, own.source, withEarlier(decision), after, entry);
    attempt.unplaced = { counter: { source: own.source.id, day: decision.day as EpochDay }, write, own, result };
    return result;
  }
  const result = write.isBrief ? null : resultOf(write, own.source, withEarlier(decision), after, entry);
  const { listsEntries, isSentOnlyOnRequest } = definitionOf(command);
  if (result && listsEntries) result.entries = entry ? [...(earlier ?? []), entry] : [];
  if (entry) attempt.announce(write, own, entry, after, result, isSentOnlyOnRequest);
  // A refund can bring back lots whose last day is over.
  if (entry?.reverses) attempt.expire(write, expiriesOf(wallet.stored.member, wallet.source, nowMs, 'today'));
  return result ?? { outcome: decision.outcome, added: decision.added };
}

/** A write that is at fault fails alone. */
function answerTo(write: Write, attempt: Attempt, context: Context): Answer | DaybitError {
  const own = attempt.rowIn(write.source);
  try {
    return (write.idempotency && replay(write, own, attempt, context)) || makeWrite(write, own, attempt, context);
  } catch (error) {
    if (error instanceof DaybitError) return error;
    throw error;
  }
}

/** It changes nothing but the attempt that it gives, except to tell `pending` what is lacking. */
export function decideWrites(pending: Pending, context: Context): Attempt {
  const attempt = new Attempt(context, pending);
  for (const write of pending.writes) {
    attempt.answers = appended(attempt.answers, answerTo(write, attempt, context));
    if (attempt.unplaced) break;
  }
  return attempt;
}
