// Rebuilds a member from their ledger, to repair a row that cannot be read. The ledger lacks the entries that were dropped
// by age, and progress makes no entry. So the caller must check the result against the row's checksum.

import { limits } from '../../plumbing/limits.js';
import { later, plus } from '../../time/days.js';
import type { AmountBoard } from '../boards/board-rule.js';
import { raised, stillAnswered, withPlace } from '../boards/scores.js';
import { type EntryDetails, type Holdings, withheldIn } from '../entry-details.js';
import { traitsOf } from '../entry-kinds.js';
import { ITEMS } from '../items/item-rule.js';
import type { Memo } from '../memos.js';
import { countWin } from '../pools/draw.js';
import { countDraw } from '../pools/guarantee.js';
import { OTHERWISE } from '../pools/pool-rule.js';
import type { Rules } from '../program/compiled.js';
import { lastDayIn } from '../revokes/ledger-summary.js';
import type { FiledEntry } from '../revokes/paid-days.js';
import { useMakeUp } from '../streaks/make-ups.js';
import { takeFromLots, withCredit } from '../wallets/lots.js';
import { splitWallet, withWallet } from '../wallets/shared.js';
import { Draft } from './draft.js';
import { type Member, newMember, todayOf } from './member.js';

/** A merge can bring a memo for every day of many years, and an entry must stay small enough to store and to list. */
const MOST_NOTED_MEMOS = 2000;

function holdingsOf({ lots, overpaid, debts, makeUps, wins, sinceWin, tasks, scores }: Member): Holdings {
  return {
    lots,
    overpaid: [...overpaid],
    debts: [...debts],
    makeUps: [...makeUps],
    wins: [...wins],
    sinceWin: [...sinceWin],
    tasks: [...tasks],
    scores: scores.length > 0 ? scores : undefined,
  };
}

/** A revoke, a reversal or a merge notes these in its entry, because a repair could not work them out from the entry's changes. */
export function notesForRepair(member: Member, stored: readonly Memo[] | undefined): EntryDetails {
  const after = holdingsOf(member);
  if (!stored) return { after };
  const memos = [...new Map(stored.map((memo) => [memo.name, memo])).values()];
  return memos.length > MOST_NOTED_MEMOS ? { after, omitsMemos: true } : { after, memos };
}

function applyChanges(draft: Draft, entry: FiledEntry): void {
  const { restored } = entry.details ?? {};
  for (const { asset, amount } of entry.changes) {
    if (amount < 0) {
      takeFromLots(draft, asset, -amount, draft.lots.find((lot) => lot.asset === asset)?.lastDay ?? null);
      continue;
    }
    draft.credit(asset, amount);
    const lastDay = lastDayIn(entry, asset);
    if (lastDay !== null) draft.lots = withCredit(draft.lots, { asset, amount, lastDay });
  }
  if (restored) draft.lots = restored.reduce(withCredit, draft.lots);
}

function applyDetails(draft: Draft, details: EntryDetails): void {
  const { adjustments = [], draws = [], repaid = [], goal = draft.goal, task, sale, after } = details;
  for (const { rule, asset, overpaid = 0 } of adjustments) draft.addOverpaid(rule, asset, overpaid);
  for (const { rule, asset, amount } of withheldIn(details)) draft.withhold(rule, asset, amount);
  for (const [asset, amount] of repaid) draft.addDebt(asset, -Math.min(amount, draft.debts.get(asset) ?? 0));
  for (const { pool, prize } of draws) if (prize !== OTHERWISE) countWin(draft, pool, prize);
  for (const draw of draws) countDraw(draft, draw);
  if (sale) countWin(draft, ITEMS, sale.item, sale.quantity);
  if (task) draft.setTaskCount(task.id, task.count);
  draft.goal = goal;
  if (!after) return;
  draft.lots = after.lots;
  [draft.overpaid, draft.debts, draft.wins] = [new Map(after.overpaid), new Map(after.debts), new Map(after.wins)];
  [draft.makeUps, draft.sinceWin, draft.tasks] = [
    new Map(after.makeUps),
    new Map(after.sinceWin),
    new Map(after.tasks),
  ];
}

/** `boards` are those of the rules that wrote the entry. An expiry is written by no rule, and so leaves the scores as they are. */
function applyScores(
  draft: Draft,
  { kind, day, bookedDay, changes, details }: FiledEntry,
  boards: readonly AmountBoard[],
): void {
  if (details?.after) draft.scores = details.after.scores ?? [];
  else if (kind !== 'expire' && typeof bookedDay === 'number')
    draft.scores = raised(
      stillAnswered(draft.scores, boards, bookedDay),
      boards,
      { entry: kind, changes, details },
      bookedDay,
    );
  if (details?.place && day !== null) draft.scores = withPlace(draft.scores, day, details.place);
}

function replayed(member: Member, entry: FiledEntry, rules: Rules, boards: readonly AmountBoard[] = []): Member {
  const { kind, day, atMs, details } = entry;
  const draft = new Draft(member, Infinity);
  draft.timeZone = details?.zone ?? draft.timeZone;
  const today = todayOf(draft, rules, atMs).day;
  if (today !== todayOf(member, rules, atMs).day) draft.jumpsMs = [...draft.jumpsMs, atMs].slice(-limits.jumps);
  const { usesMakeUp, settlesUntil } = traitsOf(kind);
  if (usesMakeUp) useMakeUp(draft, today);
  if (settlesUntil && !details?.restored) {
    draft.settled = later(draft.settled, plus(settlesUntil === 'its_day' ? (day ?? today) : today, -1));
    draft.clockChanges = rules.clockChanges.filter((change) => change.atMs <= atMs).length;
  }
  applyChanges(draft, entry);
  if (details) applyDetails(draft, details);
  applyScores(draft, entry, boards);
  return draft;
}

/**
 * The member of the program `source`, without their days. `entries` are those of all the wallet's programs, oldest first,
 * and `rules` has the rules of each. `boardsByVersion` has the boards that `source` had when it wrote its own.
 */
export function rebuilt(
  source: number,
  wallet: number,
  entries: readonly FiledEntry[],
  rules: ReadonlyMap<number, Rules>,
  boardsByVersion: ReadonlyMap<number | null, readonly AmountBoard[]>,
): Member {
  const members = new Map<number, Member>();
  for (const entry of entries) {
    const [own, owner] = [entry.source, wallet].map((id) => members.get(id) ?? newMember) as [Member, Member];
    const itsRules = rules.get(entry.source) as Rules;
    const boards = entry.source === source ? boardsByVersion.get(entry.rulesVersion) : undefined;
    if (entry.details?.mergedOut) members.delete(entry.source);
    else if (entry.source === wallet) members.set(wallet, replayed(own, entry, itsRules, boards));
    else {
      const split = splitWallet(replayed(withWallet(own, owner), entry, itsRules, boards), owner);
      members.set(entry.source, split.own).set(wallet, split.owner);
    }
  }
  return members.get(source) ?? newMember;
}
