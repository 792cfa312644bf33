// Checks a member's memos against their ledger. A memo that is lost changes no balance by itself, but lets a later
// reversal refund an entry twice, or a later merge pay a task twice.

import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Slot } from '../../formats/slots.js';
import type { StoredMember } from '../../formats/stored-member.js';
import { chunksByWeight, getOrAdd } from '../../plumbing/collections.js';
import type { EntryDetails } from '../../rules/entry-details.js';
import { type Memo, type MemoKind, taskMemoName, type Undone } from '../../rules/memos.js';
import type { Source } from '../../rules/program/source.js';
import type { TaskCount } from '../../rules/tasks/task-count.js';
import type { Queries } from '../../sql/database.js';
import { scanLedgers } from '../../sql/ledger.js';
import { readMemoTexts } from '../../sql/memos.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import type { Problem } from '../results.js';
import type { LedgerSum } from './ledger.js';

export interface MemoHolder {
  user: string;
  slot: Slot;
  /** As they should be stored. */
  stored: StoredMember;
  ledger: LedgerSum | undefined;
  /** Whether their balances need a decision, so that their ledger may lack entries. */
  isInDoubt: boolean;
  /** How many memos they have, or any number above 0 if that is not known. */
  memoCount: number;
}

export interface MemoFault {
  problem: Problem;
  name: string;
  /** What a repair stores. Without it, a repair deletes the memo. */
  value?: Memo['value'];
}

/** By name. */
type Told = Map<string, Memo['value']>;

/** About how many memos and entries are compared at once. */
const MEMOS_AT_ONCE = 100_000;

const count = z.number().nonnegative();
const KINDS: Record<MemoKind, { shape: z.ZodType; describe(words: string[]): string }> = {
  task: {
    shape: z.object({
      id: z.string(),
      round: count,
      until: z.int().nullable(),
      done: count,
      paid: count,
      every: z.int().positive(),
      limit: count.nullable(),
    }),
    describe: ([id, , until]) =>
      `The memo of the task ${id}${/^\d{1,5}$/.test(until ?? '') ? ` until ${formatDay(Number(until) as EpochDay)}` : ''}`,
  },
  merged: {
    shape: z.array(
      z.object({
        atMs: z.int(),
        changes: z.array(z.object({ asset: z.string(), amount: count })),
        details: z.object({ task: z.object({ id: z.string(), payments: count }) }),
      }),
    ),
    describe: ([id]) => `The memo of what merges paid for the task ${id}`,
  },
  undone: {
    shape: z.object({
      amounts: z.array(z.tuple([z.string(), count])),
      times: count.optional(),
      payments: count.optional(),
      isWhole: z.literal(true).optional(),
    }),
    describe: () => 'The memo of what has been reversed of an entry',
  },
  guests: {
    shape: z.array(z.object({ slot: count, after: count, through: count, filedDay: z.int() })),
    describe: () => 'The memo of the entries that their guests brought',
  },
  deleted: {
    shape: z.array(
      z.tuple([
        count,
        count,
        count.nullable(),
        z.int(),
        z.int().nullable(),
        z.array(z.tuple([z.string(), z.number()])),
      ]),
    ),
    describe: () => 'The memo of what deleted programs moved',
  },
  displaced: { shape: z.int(), describe: () => 'The memo of the last days that reversals took from' },
};

function tell(told: Told, { memos = [], omitsMemos, mergedOut, task, after }: EntryDetails): void {
  if (mergedOut || omitsMemos) told.clear();
  for (const { name, value } of memos) told.set(name, value);
  // A count becomes a memo when its period is over, as the latest entry that shows it has left it.
  const counts: [string, TaskCount][] = task ? [[task.id, task.count]] : (after?.tasks ?? []);
  for (const [id, taskCount] of counts) told.set(taskMemoName(id, taskCount), { ...taskCount, id });
}

async function toldByLedgers(queries: Queries, source: number, slots: readonly Slot[]): Promise<Map<Slot, Told>> {
  const told = new Map<Slot, Told>(slots.map((slot) => [slot, new Map()]));
  if (slots.length === 0) return told;
  const range: [Slot, Slot] = [Math.min(...slots) as Slot, Math.max(...slots) as Slot];
  for await (const page of scanLedgers(queries, source, { slots: range })) {
    for (const { slot, details } of page) {
      const ofUser = told.get(slot);
      if (ofUser && details) tell(ofUser, details);
    }
  }
  return told;
}

function valueIn(kind: MemoKind, text: string): Memo['value'] | undefined {
  try {
    const value = JSON.parse(text);
    return KINDS[kind].shape.safeParse(value).success ? value : undefined;
  } catch {
    return undefined;
  }
}

/** What is undone only grows. So a repair never lowers it, which could let it be undone again. */
function atLeast(found: Undone, told: Undone): Undone {
  const amounts = new Map(found.amounts);
  for (const [key, amount] of told.amounts) amounts.set(key, Math.max(amount, amounts.get(key) ?? 0));
  const raised: Undone = { ...found, amounts: [...amounts] };
  for (const part of ['times', 'payments'] as const)
    if ((told[part] ?? 0) > (found[part] ?? 0)) raised[part] = told[part];
  return told.isWhole ? { ...raised, isWhole: true } : raised;
}

/** Whether the user has no entry of their own with this version: it was dropped by age, or is still to be written. */
function lacksEntry({ stored, ledger }: MemoHolder, version: number): 'dropped' | 'unwritten' | null {
  if (version >= stored.version) return 'unwritten';
  return stored.carriedAtMs && version < (ledger?.firstVersion ?? Infinity) ? 'dropped' : null;
}

function faultOf(
  holder: MemoHolder,
  name: string,
  text: string | undefined,
  told: Memo['value'] | undefined,
): { finding: string; value?: Memo['value']; isSure: boolean } | null {
  const { slot, ledger, isInDoubt } = holder;
  const [kind, ofSlot, version] = name.split(' ') as [MemoKind, ...string[]];
  const found = text === undefined ? undefined : valueIn(kind, text);
  const isWhole = !isInDoubt && !ledger?.hasHole;
  const lacked = kind === 'undone' && Number(ofSlot) === slot && !isInDoubt && lacksEntry(holder, Number(version));
  // A member who is rebuilt after all their entries were dropped uses their versions again.
  if (lacked === 'unwritten') return text === undefined ? null : { finding: 'is of no entry of theirs', isSure: true };
  if (lacked === 'dropped') return text === undefined || found ? null : { finding: 'cannot be read', isSure: true };
  if (found === undefined)
    return {
      finding: text === undefined ? 'is missing' : 'cannot be read',
      value: told,
      isSure: isWhole && told !== undefined,
    };
  if (told === undefined) return null;
  if (kind === 'undone') {
    const value = atLeast(found as Undone, told as Undone);
    return isDeepStrictEqual(value, found) ? null : { finding: 'has less than their ledger', value, isSure: true };
  }
  // Entries that are missing can have changed it since.
  if (!isWhole || isDeepStrictEqual(found, told)) return null;
  return { finding: 'is not what their ledger says', value: told, isSure: true };
}

function faultsOf(
  source: Source,
  holder: MemoHolder,
  texts: ReadonlyMap<string, string>,
  told: Told,
  trustLedger: boolean,
): MemoFault[] {
  // The member's row has the counts of each task's latest period. A memo of that period is not read.
  const inRow = new Set([...holder.stored.member.tasks].map(([id, latest]): string => taskMemoName(id, latest)));
  return [...new Set([...told.keys(), ...texts.keys()])].flatMap((name) => {
    const [kind, ...words] = name.split(' ') as [MemoKind, ...string[]];
    const text = texts.get(name);
    if (!Object.hasOwn(KINDS, kind) || (inRow.has(name) && (text === undefined || valueIn(kind, text)))) return [];
    const fault = faultOf(holder, name, text, told.get(name));
    if (!fault) return [];
    const { finding, value, isSure } = fault;
    const needsDecision = !isSure && !trustLedger;
    const cure = needsDecision
      ? "A repair leaves it, because their ledger may not tell all of it. Restore the user's rows from a backup, or accept the ledger as it is with --trust-ledger."
      : `A repair ${value === undefined ? 'deletes it' : 'writes it again from their ledger'}.`;
    const detail = `${KINDS[kind].describe(words)} ${finding}. ${cure}`;
    const problem: Problem = { kind: 'memos', source: source.name, user: holder.user, detail };
    return { name, value, problem: needsDecision ? { ...problem, needsDecision } : problem };
  });
}

/** It reads the ledgers of those who need memos a second time, since all that they tell would not fit in memory with the sums. */
export async function* memoFaults(
  queries: Queries,
  source: Source,
  holders: readonly MemoHolder[],
  trustLedger = false,
): AsyncGenerator<MemoFault> {
  const weightOf = ({ ledger, memoCount }: MemoHolder): number => (ledger?.memosTold ?? 0) + memoCount;
  const concerned = holders.filter((holder) => weightOf(holder) > 0).sort((a, b) => a.slot - b.slot);
  for (const some of chunksByWeight(concerned, MEMOS_AT_ONCE, weightOf)) {
    const slotsOf = (has: (holder: MemoHolder) => unknown): Slot[] => some.filter(has).map(({ slot }) => slot);
    const told = await toldByLedgers(
      queries,
      source.id,
      slotsOf(({ ledger }) => ledger?.memosTold),
    );
    const texts = new Map<Slot, Map<string, string>>();
    for (const { slot, name, value } of await readMemoTexts(
      queries,
      source.id,
      slotsOf(({ memoCount }) => memoCount),
    ))
      getOrAdd(texts, slot, () => new Map()).set(name, value);
    for (const holder of some)
      yield* faultsOf(
        source,
        holder,
        texts.get(holder.slot) ?? new Map(),
        told.get(holder.slot) ?? new Map(),
        trustLedger,
      );
  }
}
