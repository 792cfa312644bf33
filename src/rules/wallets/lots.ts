// The parts of a balance that expire are its lots. Most rules move balances without regard to them, and afterwards
// `updateLots` works out which lots they moved.

import { groupBy, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import { localDay } from '../../time/zones.js';
import { FREEZES } from '../assets.js';
import type { Charged } from '../entry-details.js';
import { Draft, type Origin } from '../member/draft.js';
import { balanceOf, type Lot, type Member, todayOf } from '../member/member.js';
import type { Rules } from '../program/compiled.js';

/** The day by which the member's balances expire: their day in the program that owns the wallet. */
export function walletDayOf(member: Member, rules: Rules, nowMs: number): EpochDay {
  const clock = rules.walletClock;
  if (!clock) return todayOf(member, rules, nowMs).day;
  return localDay(nowMs, member.external.walletZone ?? clock.timeZone, clock.dayStartMs).day;
}

function without(member: Member, rules: Rules, expired: Lot[]): Draft {
  const draft = new Draft(member, rules.maxFreezes);
  for (const asset of [...new Set(expired.map((lot) => lot.asset))].sort())
    draft.debit(asset, amountIn(expired, asset));
  draft.lots = member.lots.slice(expired.length);
  draft.details = { expired };
  return draft;
}

function expiredLots(member: Member, rules: Rules, nowMs: number): Lot[] | null {
  const [soonest] = member.lots;
  if (!soonest) return null;
  const today = walletDayOf(member, rules, nowMs);
  return soonest.lastDay < today ? member.lots.filter(({ lastDay }) => lastDay < today) : null;
}

/** The member without what has expired. Null if nothing has. */
export function afterExpiry(member: Member, rules: Rules, nowMs: number): Draft | null {
  const expired = expiredLots(member, rules, nowMs);
  return expired && without(member, rules, expired);
}

/** The same in steps, one for each last day, each with the changes that it makes. */
export function expirySteps(member: Member, rules: Rules, nowMs: number): Draft[] | null {
  const expired = expiredLots(member, rules, nowMs);
  if (!expired) return null;
  const steps: Draft[] = [];
  for (const lots of groupBy(expired, ({ lastDay }) => lastDay).values())
    steps.push(without(steps.at(-1) ?? member, rules, lots));
  return steps;
}

function amountIn(lots: readonly Lot[], asset: string): number {
  return sum(lots.map((lot) => (lot.asset === asset ? lot.amount : 0)));
}

/** How much of a balance has this last day or, for null, never expires. */
export function heldUntil(member: Member, asset: string, lastDay: EpochDay | null): number {
  if (lastDay === null) return balanceOf(member, asset) - amountIn(member.lots, asset);
  return member.lots.find((lot) => lot.asset === asset && lot.lastDay === lastDay)?.amount ?? 0;
}

/** The parts of a balance that a cost takes: what expires soonest first. */
export function partsCharged({ lots }: Member, asset: string, cost: number): Charged[] {
  const parts: Charged[] = [];
  let wanted = cost;
  for (const lot of lots) {
    if (lot.asset !== asset || wanted === 0) continue;
    parts.push([asset, Math.min(wanted, lot.amount), lot.lastDay]);
    wanted -= Math.min(wanted, lot.amount);
  }
  return wanted > 0 ? [...parts, [asset, wanted, null]] : parts;
}

/** Adds a lot in its place in the order, or joins it to one of the same asset and last day. */
export function withCredit(lots: readonly Lot[], credit: Lot): Lot[] {
  const { asset, amount, lastDay } = credit;
  const next = lots.findIndex((lot) => lot.lastDay > lastDay || (lot.lastDay === lastDay && lot.asset >= asset));
  const same = lots[next];
  if (same?.lastDay === lastDay && same.asset === asset)
    return lots.with(next, { asset, amount: same.amount + amount, lastDay });
  return lots.toSpliced(next < 0 ? lots.length : next, 0, credit);
}

/** Takes up to `amount` from the lots of an asset that `mayTake` allows, soonest first. Also gives how much they lacked. */
function withDebit(
  lots: readonly Lot[],
  asset: string,
  amount: number,
  mayTake = (_: Lot) => true,
): [left: Lot[], lacking: number] {
  let wanted = amount;
  const left = lots.flatMap((lot) => {
    const taken = lot.asset === asset && mayTake(lot) ? Math.min(wanted, lot.amount) : 0;
    wanted -= taken;
    if (taken === 0) return lot;
    return taken < lot.amount ? { ...lot, amount: lot.amount - taken } : [];
  });
  return [left, wanted];
}

/** The lots, cut down to fit in the balances. A repair can lower a balance, and what expires soonest is then cut first. */
export function lotsWithin({ lots, balances }: Pick<Member, 'lots' | 'balances'>): readonly Lot[] {
  return [...new Set(lots.map(({ asset }) => asset))].reduce(
    (left, asset) => withDebit(left, asset, Math.max(0, amountIn(left, asset) - (balances.get(asset) ?? 0)))[0],
    lots,
  );
}

interface LotOptions {
  /** The last day of all that is credited, in place of the program's expiry rules. */
  lastDay?: EpochDay;
  /** How many of the draft's changes the lots reflect already. */
  from?: number;
}

/** Brings a draft's lots in line with its changes: credits get their last day, and debits take what expires soonest. */
export function updateLots(draft: Draft, rules: Rules, nowMs: number, { lastDay, from }: LotOptions = {}): void {
  if (draft.lots.length === 0 && rules.expiry.size === 0 && lastDay === undefined) return;
  const today = walletDayOf(draft, rules, nowMs);
  for (const { asset, amount } of from ? draft.changes.slice(from) : draft.changes) {
    if (asset === FREEZES) continue;
    if (amount < 0) {
      [draft.lots] = withDebit(draft.lots, asset, -amount);
      continue;
    }
    const itsLastDay = lastDay ?? rules.expiry.get(asset)?.(today);
    // An unopened pool is among the changes, but is no balance.
    if (itsLastDay === undefined || !draft.balances.has(asset)) continue;
    draft.lots = withCredit(draft.lots, { asset, amount, lastDay: itsLastDay });
    if (!draft.details?.lastDays?.some(([noted]) => noted === asset)) draft.note('lastDays', [asset, itsLastDay]);
  }
}

/**
 * A debit that updates the lots by itself. It begins with the lot whose last day is `first` or, if that is null, with the
 * part that never expires. Then it takes what expires soonest. Gives how much the balance lacked.
 */
export function takeFromLots(
  draft: Draft,
  asset: string,
  amount: number,
  first: EpochDay | null,
  origin?: Origin,
): number {
  const { lots } = draft;
  const [left, beyond] =
    first === null
      ? [lots, Math.max(0, amount - heldUntil(draft, asset, null))]
      : withDebit(lots, asset, amount, ({ lastDay }) => lastDay === first);
  [draft.lots] = withDebit(left, asset, beyond);
  return draft.debit(asset, amount, origin);
}

/** Pays off debts from the balances. A user with a debt had no balance of that asset, so this takes only what the write credited. */
export function repayDebts(draft: Draft): void {
  for (const asset of [...draft.debts.keys()].sort()) {
    const amount = Math.min(draft.debts.get(asset) ?? 0, balanceOf(draft, asset));
    if (amount === 0) continue;
    draft.debit(asset, amount);
    [draft.lots] = withDebit(draft.lots, asset, amount);
    draft.addDebt(asset, -amount);
    draft.note('repaid', [asset, amount]);
  }
}
