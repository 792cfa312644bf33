// The writes that only move balances: grants, opening balances and purchases.

import type { Amounts } from '../../input/fields.js';
import { addAmounts, sum } from '../../plumbing/collections.js';
import { invalid, invalidField, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import { FREEZES, sortedAmounts } from '../assets.js';
import { type Decision, duplicate, record, refuse } from '../decision.js';
import type { Charged } from '../entry-details.js';
import { Draft } from '../member/draft.js';
import type { Lot, Member } from '../member/member.js';
import { type Chance, checkDraws, isSoldOut, openPool } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import type { EntryKind } from '../results.js';
import { settledNow } from '../streaks/freezes.js';
import { partsCharged, repayDebts, updateLots, walletDayOf, withCredit } from './lots.js';

export interface Gift {
  amounts: Amounts;
  /** The last day of all these amounts, in place of the program's expiry rules. */
  lastDay?: EpochDay;
}

/** A part of an opening balance. Without a last day, it expires as the program's rules say. */
export type OpeningPart = [amount: number, lastDay: EpochDay | null];

export function charge(draft: Draft, cost: Amounts): void {
  for (const [asset, amount] of sortedAmounts(cost)) draft.debit(asset, amount);
}

export function costOf(charged: readonly Charged[]): Amounts {
  return Object.fromEntries(
    addAmounts(
      new Map<string, number>(),
      charged.map(([asset, amount]) => [asset, amount]),
    ),
  );
}

function refusePools(rules: Rules, assets: string[], role: string): void {
  const pool = assets.find((asset) => rules.pools.has(asset));
  if (pool)
    throw invalid(`${quote(pool)} is a pool, which cannot be ${role}. Name an asset.`, {
      code: 'name_is_pool',
      name: pool,
    });
}

export function checkGift(
  member: Member,
  rules: Rules,
  nowMs: number,
  { amounts, lastDay }: Gift,
  field = 'amounts',
): void {
  checkDraws(sum(Object.entries(amounts).map(([asset, amount]) => (rules.pools.has(asset) ? amount : 0))), field);
  if (lastDay === undefined) return;
  const today = walletDayOf(member, rules, nowMs);
  if (lastDay < today)
    throw invalidField('options.lastDay', `is past. Give ${formatDay(today)} or a later day.`, { code: 'in_the_past' });
  if (Object.hasOwn(amounts, FREEZES))
    throw invalidField('options.lastDay', 'cannot go with freezes, which never expire. Give them apart.', {
      code: 'freezes_never_expire',
    });
}

/** Credits the amounts and makes their draws, unless that takes the user past the limits on balances. */
function give(
  draft: Draft,
  rules: Rules,
  nowMs: number,
  entry: EntryKind,
  { amounts, lastDay }: Gift,
  chance: Chance | null,
): Decision {
  // Prizes are not held to the limits. If a draw could lead to a refusal, the user could try it again for another prize.
  const outright = sortedAmounts(amounts).filter(([asset]) => !rules.pools.has(asset));
  const assetsBefore = draft.balances.size;
  const tooMuch = outright.some(([asset, amount]) => asset !== FREEZES && amount > draft.roomFor(asset));
  for (const [asset, amount] of outright) draft.credit(asset, amount);
  const tooMany = draft.balances.size > Math.max(assetsBefore, limits.assetsPerUser);
  const tooManyLots = lastDay !== undefined && draft.lots.length >= limits.lotsPerUser;
  if (tooMany || tooMuch || tooManyLots) return refuse('at_limit');

  for (const [name, draws] of sortedAmounts(amounts)) {
    const pool = rules.pools.get(name);
    if (!pool) continue;
    for (let drawn = 0; drawn < draws; drawn++) {
      if (entry !== 'grant' && chance && isSoldOut(draft, pool, chance)) return refuse('sold_out');
      openPool(draft, pool, 1, chance);
    }
  }
  updateLots(draft, rules, nowMs, { lastDay });
  return record(entry, draft);
}

export function grant(member: Member, rules: Rules, nowMs: number, gift: Gift, chance: Chance | null): Decision {
  checkGift(member, rules, nowMs, gift);
  return give(settledNow(member, rules, nowMs), rules, nowMs, 'grant', gift, chance);
}

export function openBalances(member: Member, rules: Rules, nowMs: number, gift: Gift): Decision {
  refusePools(rules, Object.keys(gift.amounts), 'a balance');
  const fresh = sortedAmounts(gift.amounts).filter(([asset]) => !member.opened.includes(asset));
  if (fresh.length === 0) return duplicate();
  checkGift(member, rules, nowMs, gift);
  const draft = settledNow(member, rules, nowMs);
  draft.opened = [...member.opened, ...fresh.map(([asset]) => asset)];
  // The entry is not a `grant`, because a subscriber that mirrors grants would add it to the balance that it was copied from.
  return give(draft, rules, nowMs, 'import', { ...gift, amounts: Object.fromEntries(fresh) }, null);
}

/**
 * Opens one balance from its parts, soonest first, all or nothing. Each part has an entry of its own, because an entry gives
 * all its credits of an asset one last day. A part whose last day has just ended, as in the user's own zone, expires at once.
 */
export function openInParts(
  member: Member,
  rules: Rules,
  nowMs: number,
  { asset, parts }: { asset: string; parts: readonly OpeningPart[] },
): Decision {
  refusePools(rules, [asset], 'a balance');
  if (member.opened.includes(asset)) return duplicate();
  const opened = [...member.opened, asset];
  const steps: Decision[] = [];
  for (const [amount, lastDay] of parts) {
    const draft = settledNow(steps.at(-1)?.next ?? member, rules, nowMs);
    draft.opened = opened;
    const step = give(
      draft,
      rules,
      nowMs,
      'import',
      { amounts: { [asset]: amount }, lastDay: lastDay ?? undefined },
      null,
    );
    if (step.outcome === 'refused') return step;
    if (draft.debts.size > 0) repayDebts(draft);
    steps.push(record('import', draft));
  }
  const last = steps.pop() ?? duplicate();
  return steps.length > 0 ? { ...last, earlier: steps } : last;
}

/** Charges a cost and gives the goods, all or nothing. The entry notes which lots paid, for a refund. */
export function exchange(
  draft: Draft,
  rules: Rules,
  nowMs: number,
  entry: 'spend' | 'buy',
  { cost, goods }: { cost: Amounts; goods: Amounts },
  chance: Chance | null,
): Decision {
  if (!draft.canAfford(cost)) return refuse('insufficient_balance');
  const charged = sortedAmounts(cost).flatMap(([asset, amount]) => partsCharged(draft, asset, amount));
  draft.details = Object.assign(draft.details ?? {}, { charged });
  charge(draft, cost);
  if ((goods[FREEZES] ?? 0) > draft.roomFor(FREEZES)) return refuse('at_limit');
  return give(draft, rules, nowMs, entry, { amounts: goods }, chance);
}

export function spend(
  member: Member,
  rules: Rules,
  nowMs: number,
  { cost, give: goods, evenIfBlocked }: { cost: Amounts; give: Amounts; evenIfBlocked?: true },
  chance: Chance | null,
): Decision {
  refusePools(rules, Object.keys(cost), 'a cost');
  const ofLevels = rules.levelAssets.find((asset) => Object.hasOwn(cost, asset));
  if (ofLevels)
    throw invalidField(
      ['cost', ofLevels],
      'is the asset of levels, which cannot be spent. To lower it, reverse what gave it.',
      { code: 'level_asset_as_cost', name: ofLevels },
    );
  checkGift(member, rules, nowMs, { amounts: goods }, 'options.give');
  if (member.flags.blocked && !evenIfBlocked) return refuse('blocked');
  return exchange(settledNow(member, rules, nowMs), rules, nowMs, 'spend', { cost, goods }, chance);
}

/** Gives back lots that expired before their time, with their last days. */
export function restore(member: Member, rules: Rules, lots: readonly Lot[]): Decision {
  const draft = new Draft(member, rules.maxFreezes);
  for (const lot of lots) {
    const fitting = { ...lot, amount: draft.credit(lot.asset, lot.amount) };
    if (fitting.amount === 0) continue;
    draft.lots = withCredit(draft.lots, fitting);
    draft.note('restored', fitting);
  }
  return record('grant', draft);
}
