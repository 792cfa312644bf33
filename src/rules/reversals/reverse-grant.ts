import type { Amounts } from '../../input/fields.js';
import { addAmounts, groupBy } from '../../plumbing/collections.js';
import { sortedAmounts } from '../assets.js';
import { memo, undoneMemoName } from '../memos.js';
import type { Refusal } from '../results.js';
import type { FiledEntry } from '../revokes/paid-days.js';
import type { Reclaim } from './reclaim.js';
import type { Reversible } from './reversible.js';

/** By asset, what an entry credited, with its prizes. */
export function creditsIn({ changes }: FiledEntry): Map<string, number> {
  return addAmounts(
    new Map<string, number>(),
    changes.flatMap(({ asset, amount }) => (amount > 0 ? [[asset, amount] as const] : [])),
  );
}

/** What a grant credited by asset, and its draws by pool. */
export function givenIn(entry: FiledEntry): Map<string, number> {
  return addAmounts(
    creditsIn(entry),
    (entry.details?.draws ?? []).map(({ pool }) => [pool, 1]),
  );
}

/** `amounts` can name an asset, whether it was given or won, and a pool, whose latest draws are then undone. */
export function reverseGrant(
  reclaim: Reclaim,
  { entry, memos }: Reversible,
  amounts: Amounts | undefined,
): Refusal | null {
  const drawsByPool = groupBy(entry.details?.draws ?? [], ({ pool }) => pool);
  const undone = new Map(memos.undoneOf(entry).amounts);
  const given = givenIn(entry);
  const leftOf = (name: string): number => (given.get(name) ?? 0) - (undone.get(name) ?? 0);
  /** Notes as much as is left, up to `most`, as undone, and gives how much that was. */
  const undoUpTo = (name: string, most: number): number => {
    const amount = Math.min(most, leftOf(name));
    addAmounts(undone, [[name, amount]]);
    return amount;
  };

  const wanted = amounts
    ? sortedAmounts(amounts)
    : [...drawsByPool.keys()].map((pool) => [pool, leftOf(pool)] as const);
  if (wanted.some(([name, amount]) => amount > leftOf(name))) return 'exceeds_entry';
  for (const [name, amount] of wanted)
    if (!drawsByPool.has(name)) reclaim.fromEntry(entry, name, undoUpTo(name, amount));
  for (const [name, amount] of wanted) {
    const left = leftOf(name);
    const draws = drawsByPool.get(name)?.slice(left - undoUpTo(name, amount), left) ?? [];
    for (const draw of draws.reverse()) reclaim.undoDraw(entry, draw, undoUpTo);
  }
  if (!amounts) for (const name of [...given.keys()].sort()) reclaim.fromEntry(entry, name, undoUpTo(name, Infinity));

  const isWhole = [...given.keys()].every((name) => leftOf(name) === 0) || undefined;
  reclaim.draft.keep(memo<'undone'>(undoneMemoName(entry), { amounts: [...undone], isWhole }));
  return null;
}
