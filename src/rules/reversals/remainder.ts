// How much of an entry a reversal can still undo.

import { z } from 'zod';
import { amounts, object, text, whole } from '../../input/shapes.js';
import { addAmounts } from '../../plumbing/collections.js';
import type { Memos } from '../memos.js';
import { chargedIn } from './refund.js';
import { givenIn } from './reverse-grant.js';
import type { HeldEntry } from './reversible.js';
import { TaskPayment } from './task-payment.js';

export const remainderShape = object({
  /** The entry's id. */
  entry: text,
  reversed: z.enum(['none', 'part', 'whole']).describe('How much of it reversals have undone.'),
  amounts: amounts.describe(
    'What is left of a grant, with its draws by pool, or of the cost of a spend or a purchase.',
  ),
  times: whole.nullable().describe("What is left of a task's `times`. Null for the other kinds."),
});
/** What is left to reverse of an entry: the most that `reverse` takes as `amounts` or `times`. */
export interface Remainder extends z.infer<typeof remainderShape> {}

function amountsLeft(entry: HeldEntry, undone: readonly [string, number][]): Remainder['amounts'] {
  const moved =
    entry.kind === 'grant'
      ? givenIn(entry)
      : addAmounts(
          new Map<string, number>(),
          chargedIn(entry, () => null).map(([asset, amount]) => [asset, amount]),
        );
  const left = addAmounts(
    moved,
    undone.map(([name, amount]) => [name, -amount]),
  );
  return Object.fromEntries([...left].filter(([, amount]) => amount > 0));
}

/** `memos` must hold what has been undone of the entry. */
export function remainderOf(id: string, entry: HeldEntry, memos: Memos): Remainder {
  const undone = memos.undoneOf(entry);
  const isTask = entry.kind === 'task';
  // A task's payment can have gone back with the reversal of another entry, which leaves its own `times` as they were.
  const isTouched = isTask ? Boolean(undone.times) : undone.amounts.some(([, amount]) => amount > 0);
  return {
    entry: id,
    reversed: undone.isWhole ? 'whole' : isTouched ? 'part' : 'none',
    amounts: isTask ? {} : amountsLeft(entry, undone.amounts),
    times: isTask ? TaskPayment.ofEntry(entry, memos).timesLeft : null,
  };
}
