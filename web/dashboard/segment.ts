// A segment as a link holds it: the API's own, whose relative days the server works out each time.
import { type DayRange, isDay } from '../shared/days.js';

export const OPERATORS = ['and', 'or', 'xor'] as const;
export const KINDS = ['active', 'firstSeen', 'streak', 'balance', 'tag', 'online'] as const;
/** The server's limits. */
const DEEPEST = 16;
export const LONGEST_RANGE_DAYS = 3700;

export type Operator = (typeof OPERATORS)[number];
export type Kind = (typeof KINDS)[number];

export type SegmentDays = { on?: string } & Partial<DayRange>;

export type LinkedSegment = { [Name in Operator]?: LinkedSegment[] } & { [Name in Kind]?: string } & {
  not?: LinkedSegment;
  asset?: string;
  inARow?: number;
  atLeast?: number;
  atMost?: number;
} & SegmentDays;

export function groupOf(segment: LinkedSegment): { operator: Operator; members: LinkedSegment[] } | undefined {
  const operator = OPERATORS.find((name) => name in segment);
  return operator && { operator, members: segment[operator] ?? [] };
}

/** How many days before today a relative day is. */
export function daysAgo(day: string | undefined): number | undefined {
  if (day === 'today' || day === 'yesterday') return day === 'today' ? 0 : 1;
  return typeof day === 'string' && /^-\d{1,5}d$/.test(day) ? Number(day.slice(1, -1)) : undefined;
}

/** So many days, up to whatever day it is. */
export function latestDays(days: number): DayRange {
  return { from: `-${days - 1}d`, to: 'today' };
}

function hasDays({ on, from, to }: SegmentDays): boolean {
  if (on === undefined) return [from, to].every((day) => isDay(day) || daysAgo(day) !== undefined);
  const isPeriod = /^((this|last)_(week|month)|\d{4}-W\d\d)$/.test(on) || isDay(on) || isDay(`${on}-01`);
  return typeof on === 'string' && (isPeriod || daysAgo(on) !== undefined) && (from ?? to) === undefined;
}

/** Checks only what the segment builder needs in order to show it. The server checks the rest. */
function isSound(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return false;
  const segment: LinkedSegment = value;
  if ([...OPERATORS, 'not', ...KINDS].filter((key) => key in segment).length !== 1) return false;
  const group = groupOf(segment);
  if (group || 'not' in segment) {
    const members = group ? group.members : [segment.not];
    if (Object.keys(segment).length > 1 || !Array.isArray(members) || members.length === 0) return false;
    return members.every((member) => isSound(member, depth + 1));
  }
  const kind = KINDS.find((name) => typeof segment[name] === 'string');
  return kind === 'active' || kind === 'firstSeen' ? hasDays(segment) : kind !== undefined;
}

/** In a link, `last: 30` is short for the 30 days up to today. */
function expandLast(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || !('last' in value) || 'from' in value || 'to' in value)
    return value;
  const { last, ...rest } = value;
  return typeof last === 'number' ? { ...rest, ...latestDays(last) } : value;
}

export function parseSegment(text: string): LinkedSegment | undefined {
  try {
    const value = JSON.parse(text, expandLast);
    return isSound(value, 1) ? value : undefined;
  } catch {
    return undefined;
  }
}
