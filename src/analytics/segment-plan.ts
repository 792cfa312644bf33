// Checks a segment, and resolves its names and dates.

import { UNDATED } from '../formats/effects.js';
import { dayField, nameField, parse, parseRange, periodField, strict, wholeNumber } from '../input/fields.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayOf } from '../rules/member/member.js';
import type { Store } from '../store/store.js';
import { type DayRange, earlier, plus } from '../time/days.js';
import { readPeriod } from '../time/periods.js';
import type { Sets } from './versions.js';

export type Plan =
  | { node: 'stored'; sets: Sets; range: DayRange; atLeast: number }
  | { node: 'online'; room: string }
  | { node: 'and' | 'or' | 'xor'; parts: Plan[] }
  | { node: 'not'; part: Plan };

const NODES = ['active', 'firstSeen', 'tag', 'online', 'and', 'or', 'xor', 'not'] as const;

const span = { from: dayField.optional(), to: dayField.optional(), on: periodField.optional() };
const activeNode = strict({ active: nameField, ...span, atLeast: wholeNumber(1, limits.counter).optional() });
const firstSeenNode = strict({ firstSeen: nameField, ...span });

function rangeOf(node: { from?: string; to?: string; on?: string }, path: string): DayRange {
  const hasBoth = node.from !== undefined && node.to !== undefined;
  if (node.on === undefined ? !hasBoth : (node.from ?? node.to) !== undefined) {
    throw invalidField(path, `needs either from and to, or on. Give one of the two, as "on": "2026-03".`);
  }
  return node.on === undefined ? parseRange(node) : (readPeriod(node.on) as DayRange);
}

export async function planSegment({ catalogs, nowMs }: Store, segment: unknown, subject: string): Promise<Plan> {
  let nodes = 0;
  let days = 0;

  async function stored(name: string, kind: Sets['kind'], asked: DayRange, atLeast: number): Promise<Plan> {
    const source = await catalogs.source(name);
    // No user's day is more than two ahead of the source's.
    const range = {
      from: asked.from,
      to: earlier(asked.to, plus(todayOf({ timeZone: null }, source.rules, nowMs()).day, 2)),
    };
    days += Math.max(0, range.to - range.from + 1);
    if (days > limits.segmentDays)
      throw invalidField(subject, `spans more than ${limits.segmentDays} days in all. Narrow its ranges.`, {
        code: 'range_too_long',
        maxDays: limits.segmentDays,
      });
    return { node: 'stored', sets: { source: source.id, kind }, range, atLeast };
  }

  async function plan(value: unknown, path: string, depth: number): Promise<Plan> {
    if (depth > limits.segmentDepth)
      throw invalidField(subject, `is more than ${limits.segmentDepth} deep. Flatten it.`);
    if (++nodes > limits.segmentNodes)
      throw invalidField(subject, `has more than ${limits.segmentNodes} nodes. Use a tag, or fewer nodes.`);
    const node = NODES.find((key) => typeof value === 'object' && value !== null && key in value);
    if (!node) throw invalidField(path, `must be an object with one of the keys ${NODES.join(', ')}.`);

    if (node === 'active') {
      const active = parse(activeNode, value, path);
      return stored(active.active, 'active', rangeOf(active, path), active.atLeast ?? 1);
    }
    if (node === 'firstSeen') {
      const firstSeen = parse(firstSeenNode, value, path);
      return stored(firstSeen.firstSeen, 'first', rangeOf(firstSeen, path), 1);
    }

    const { [node]: inner, ...others } = value as Record<string, unknown>;
    const [other] = Object.keys(others);
    if (other !== undefined)
      throw invalidField(path, `has ${other.slice(0, 64)} beside ${node}. Give each its own node, under "and".`);
    const innerPath = `${path}.${node}`;
    if (node === 'online') return { node, room: parse(nameField, inner, innerPath) };
    if (node === 'not') return { node, part: await plan(inner, innerPath, depth + 1) };
    if (node === 'tag') {
      const source = await catalogs.tag(parse(nameField, inner, innerPath), { create: false });
      return { node: 'stored', sets: { source, kind: 'tag' }, range: { from: UNDATED, to: UNDATED }, atLeast: 1 };
    }
    if (!Array.isArray(inner) || inner.length === 0)
      throw invalidField(innerPath, `must be a list of at least one segment.`);
    const parts: Plan[] = [];
    for (const [index, part] of inner.entries()) parts.push(await plan(part, `${innerPath}[${index}]`, depth + 1));
    return { node, parts };
  }

  return plan(segment, subject, 1);
}
