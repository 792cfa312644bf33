// How two versions of a program's rules differ, for people to read.
import { isDeepStrictEqual } from 'node:util';
import { printable } from '../../plumbing/errors.js';
import { boardHistoryAfter } from '../../rules/boards/board-rule.js';
import type { ProgramRules } from '../../rules/program/written.js';
import { taskHistoryAfter } from '../../rules/tasks/task-rule.js';
import { paint } from '../output.js';

/** `from` is absent for what is added, and `to` for what is removed. */
export interface RuleChange {
  path: string;
  from?: unknown;
  to?: unknown;
}

/** An object's fields, or the items of a list by their ids. Null for any other value, which is compared whole. */
function partsOf(value: unknown): Map<string, unknown> | null {
  if (typeof value !== 'object' || value === null) return null;
  if (!Array.isArray(value)) return new Map(Object.entries(value));
  return value.every((item) => item?.id) ? new Map(value.map((item) => [item.id, item])) : null;
}

function emptyLike(other: unknown): [] | undefined {
  return Array.isArray(other) && other.length > 0 ? [] : undefined;
}

export function changesBetween(from: unknown, to: unknown, path = ''): RuleChange[] {
  if (isDeepStrictEqual(from, to)) return [];
  // A list that comes or goes is shown item by item too, since a shop's items would not fit on a line.
  const [was, is] = [partsOf(from ?? emptyLike(to)), partsOf(to ?? emptyLike(from))];
  if (!was || !is) return [{ path, from, to }];
  const changes = [...new Set([...was.keys(), ...is.keys()])].flatMap((key) =>
    changesBetween(was.get(key), is.get(key), path ? `${path}.${key}` : key),
  );
  // The same items in another order.
  return changes.length > 0 ? changes : [{ path, from: [...was.keys()], to: [...is.keys()] }];
}

export function describeRuleChanges(changes: readonly RuleChange[]): string {
  const line = (sign: '-' | '+', path: string, value: unknown): string[] =>
    value === undefined
      ? []
      : [paint(sign === '-' ? 'red' : 'green', printable(`${sign} ${path}: ${JSON.stringify(value)}`))];
  return changes.flatMap(({ path, from, to }) => [...line('-', path, from), ...line('+', path, to)]).join('\n');
}

/** A line for each task whose users would lose their counts. */
export function describeRestarts({ tasks: before = [] }: ProgramRules, { tasks: after = [] }: ProgramRules): string {
  const restarted = taskHistoryAfter(taskHistoryAfter([], before), after).filter(([, , , round]) => round > 0);
  return restarted.map(([id]) => `The task ${id} has a new per or every, so its counts start again.`).join('\n');
}

/** A line for each board of amounts that would not have what users have earned so far. */
export function describeEmptyBoards(before: ProgramRules, after: ProgramRules): string {
  const { boards } = boardHistoryAfter(boardHistoryAfter(undefined, before, 1), after, 2);
  const causeOf = (id: string): string =>
    before.boards?.some((board) => board.id === id) ? 'counts something else, or in other periods' : 'is new';
  return boards
    .filter(({ since }) => since === 2)
    .map(({ id }) => `The board ${id} ${causeOf(id)}, so it starts empty.`)
    .join('\n');
}
