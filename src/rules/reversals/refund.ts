// Reversing a spend or a purchase: the cost comes back, and what it bought goes.

import type { Amounts } from '../../input/fields.js';
import { addAmounts } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import { FREEZES, sortedAmounts } from '../assets.js';
import type { Charged } from '../entry-details.js';
import { ITEMS } from '../items/item-rule.js';
import type { Draft } from '../member/draft.js';
import { balanceOf } from '../member/member.js';
import { memo, undoneMemoName } from '../memos.js';
import { countWin } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import type { Refusal } from '../results.js';
import type { FiledEntry } from '../revokes/paid-days.js';
import { costOf } from '../wallets/balance-commands.js';
import { walletDayOf, withCredit } from '../wallets/lots.js';
import type { Reclaim } from './reclaim.js';
import { creditsIn } from './reverse-grant.js';
import type { Reversible } from './reversible.js';

/** An entry's cost. One of format 3 or earlier does not say what it took from which lot, so it gets the last days of a new credit. */
export function chargedIn({ changes, details }: FiledEntry, lastDayOf: (asset: string) => EpochDay | null): Charged[] {
  if (details?.charged) return details.charged;
  const debits = changes.filter(({ amount }) => amount < 0);
  // Its debits are the freezes that covered missed days, then the cost, and then what repaid debts.
  const beforeRepaid = debits.slice(0, debits.length - (details?.repaid?.length ?? 0));
  const cost = beforeRepaid.length > 1 && beforeRepaid[0]?.asset === FREEZES ? beforeRepaid.slice(1) : beforeRepaid;
  return cost.map(({ asset, amount }) => [asset, -amount, lastDayOf(asset)]);
}

/** The longest-lasting part comes back first, so the `before` that came back earlier are skipped. */
function giveBack(draft: Draft, charged: readonly Charged[], asset: string, before: number, amount: number): void {
  draft.credit(asset, amount);
  let passed = 0;
  for (const [, part, lastDay] of charged.filter(([one]) => one === asset).reverse()) {
    const returned = Math.min(passed + part, before + amount) - Math.max(passed, before);
    passed += part;
    if (returned > 0 && lastDay !== null) draft.lots = withCredit(draft.lots, { asset, amount: returned, lastDay });
  }
}

/** With `amounts`, only so much of the cost comes back, and the user keeps what they bought. */
export function refund(
  reclaim: Reclaim,
  rules: Rules,
  nowMs: number,
  { entry, memos }: Reversible,
  amounts: Amounts | undefined,
): Refusal | null {
  const { draft } = reclaim;
  const { draws, sale } = entry.details ?? {};
  // To get the whole price back for a draw would be a free second try.
  if (draws && !amounts) return 'not_reversible';
  const today = walletDayOf(draft, rules, nowMs);
  const charged = chargedIn(entry, (asset) => rules.expiry.get(asset)?.(today) ?? null);
  const undone = new Map(memos.undoneOf(entry).amounts);
  const left = addAmounts(
    new Map(sortedAmounts(costOf(charged))),
    [...undone].map(([asset, amount]) => [asset, -amount]),
  );
  const returned = amounts ? sortedAmounts(amounts) : [...left];
  if (returned.some(([asset, amount]) => amount > (left.get(asset) ?? 0))) return 'exceeds_entry';

  const goods = creditsIn(entry);
  if (!amounts) {
    if ([...goods].some(([asset, amount]) => balanceOf(draft, asset) < amount)) return 'insufficient_balance';
    for (const [asset, amount] of goods) reclaim.fromEntry(entry, asset, amount);
  }
  if (returned.some(([asset, amount]) => amount > draft.roomFor(asset))) return 'at_limit';
  for (const [asset, amount] of returned) giveBack(draft, charged, asset, undone.get(asset) ?? 0, amount);
  if (sale && !amounts) {
    countWin(draft, ITEMS, sale.item, -sale.quantity);
    draft.details = { ...draft.details, sale: { ...sale, quantity: -sale.quantity } };
  }

  const isAllBack = [...left].every(([asset, amount]) => amount === amounts?.[asset]);
  const isWhole = !amounts || (isAllBack && goods.size === 0 && !sale && !draws) || undefined;
  draft.keep(memo<'undone'>(undoneMemoName(entry), { amounts: [...addAmounts(undone, returned)], isWhole }));
  return null;
}
