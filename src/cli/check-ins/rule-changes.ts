// How two versions of a program's rules differ, for people to read.
import { isDeepStrictEqual } from 'node:util';
import type { SavedProgram } from '../../check-ins/results.js';
import { printable } from '../../plumbing/errors.js';
import type { ProgramRules } from '../../rules/program/written.js';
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

/** A line for each task whose users would lose their counts, and each board that would not have what they have earned. */
export function describeRestarts(restarts: SavedProgram['restarts'] = [], before: ProgramRules = {}): string {
  const lines = restarts.map(({ kind, id }) => {
    if (kind === 'task') return `The task ${id} has a new per or every, so its counts start again.`;
    const isKnown = before.boards?.some((board) => board.id === id);
    return `The board ${id} ${isKnown ? 'counts something else, or in other periods' : 'is new'}, so it starts empty.`;
  });
  return lines.join('\n');
}
