// How ledger entries read.
import type { Amounts, Change, LedgerEntry, Remainder } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { eventTypes } from '../event-types.js';
import { amountsList, count, listed, rangeText, signed } from '../format.js';
import { t } from '../preferences.js';

/** The dashboard of format 3 took a grant back by a spend, whose private note began with this. */
const MARKER = /^\[takes back (\S+)\] ?/;

/** The id of the grant that a spend took back, if any, and the rest of its private note. */
export function takenBackBy({ kind, privateNote = '' }: LedgerEntry): { grant?: string; privateNote: string } {
  const grant = kind === 'spend' ? MARKER.exec(privateNote)?.[1] : undefined;
  return { grant, privateNote: grant ? privateNote.replace(MARKER, '') : privateNote };
}

export function creditsOf({ changes }: LedgerEntry): Amounts {
  return sumByAsset(changes.filter(({ amount }) => amount > 0));
}

function kindName({ kind }: LedgerEntry): string {
  return kind === 'carried_forward' ? t('Carried forward', '历史结转') : eventTypes()[kind];
}

export function entryName(entry: LedgerEntry): string {
  if (takenBackBy(entry).grant) return t('Grant taken back', '收回发放');
  const goal = entry.kind === 'set_goal' ? (entry.goal ?? t('the program’s', '恢复默认')) : undefined;
  const [subject, times = 1] = [entry.task ?? entry.item ?? goal, entry.times ?? entry.quantity];
  return kindName(entry) + (subject ? t(`: ${subject}`, `：${subject}`) : '') + (times > 1 ? ` × ${count(times)}` : '');
}

/** The day or days that an entry is about. */
export function daysOf({ from, to, day }: LedgerEntry): string | undefined {
  return from && to ? rangeText({ from, to }) : day;
}

/** One sum for each asset that moved. */
export function changesText(changes: readonly Change[]): string {
  const sums = Object.entries(sumByAsset(changes)).filter(([, amount]) => amount !== 0);
  return amountsList(Object.fromEntries(sums), signed);
}

/** What an entry took, and then what it gave. One sum would show a draw that cost 50 and won 54 as a gain of 4. */
export function debitsAndCreditsText({ changes }: LedgerEntry): string {
  const sides = [changes.filter(({ amount }) => amount < 0), changes.filter(({ amount }) => amount > 0)];
  return listed(sides.map(changesText).filter(Boolean));
}

/** What an entry's sum of one asset is made of: rules, prizes, and a debt that it repaid. */
export function originsText(entry: LedgerEntry, asset: string): string {
  const parts = new Map<string, number>();
  const add = (origin: string, amount: number): unknown => parts.set(origin, (parts.get(origin) ?? 0) + amount);
  for (const { amount, rule, pool, prize } of entry.changes.filter((change) => change.asset === asset))
    add([rule, pool, prize].filter(Boolean).join(' › '), amount);
  // What repaid a debt is among the changes without an origin.
  const repaid = new Map(Object.entries(entry.repaid ?? {})).get(asset) ?? 0;
  add('', repaid);
  add(t('debt repaid', '抵扣欠款'), -repaid);
  const named = [...parts].filter(([, amount]) => amount !== 0);
  if (named.length <= 1) return named[0]?.[0] ?? '';
  return listed(named.map(([origin, amount]) => `${origin || kindName(entry)} ${signed(amount)}`));
}

export function remainderText({ reversed, amounts, times }: Remainder): string {
  if (reversed === 'whole') return t('Nothing', '无');
  if (times !== null) return t(times === 1 ? '1 time' : `${count(times)} times`, `${count(times)} 次`);
  return amountsList(amounts) || t('no amount', '无金额');
}
