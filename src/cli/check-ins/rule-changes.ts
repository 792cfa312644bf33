// How two versions of a program's rules differ, for people to read.
import { isDeepStrictEqual } from 'node:util';
import { printable } from '../../plumbing/errors.js';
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

export function changesBetween(from: unknown, to: unknown, path = ''): RuleChange[] {
  if (isDeepStrictEqual(from, to)) return [];
  const [was, is] = [partsOf(from), partsOf(to)];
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
