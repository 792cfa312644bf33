// A segment as a link holds it. Beside the API's spans it may have `last: 30`, the 30 days up to whatever day it is opened on.
import type { Segment } from '../../src/index.js';
import { type DayRange, isDay, lastDays } from '../shared/days.js';
import { isNamedRange, namedRange } from './named-ranges.js';

export const OPERATORS = ['and', 'or', 'xor'] as const;
export const KINDS = ['active', 'firstSeen', 'tag', 'online'] as const;
/** The server's limits. */
const DEEPEST = 16;
export const LONGEST_RANGE_DAYS = 3700;

export type Operator = (typeof OPERATORS)[number];
export type Kind = (typeof KINDS)[number];

export type LinkedSegment = { [Name in Operator]?: LinkedSegment[] } & { [Name in Kind]?: string } & {
  not?: LinkedSegment;
  streak?: string;
  balance?: string;
  inARow?: number;
  atLeast?: number;
  last?: number;
  on?: string;
} & Partial<DayRange>;

export function groupOf(segment: LinkedSegment): { operator: Operator; members: LinkedSegment[] } | undefined {
  const operator = OPERATORS.find((name) => name in segment);
  return operator && { operator, members: segment[operator] ?? [] };
}

function isRelative(day: unknown): boolean {
  return typeof day === 'string' && /^(today|yesterday|-\d+d)$/.test(day);
}

/** Whether the builder has fields for a condition. It shows any other as it is written, and keeps it. */
export function isEditable({ streak, balance, inARow, from, to }: LinkedSegment): boolean {
  return (streak ?? balance ?? inARow) === undefined && ![from, to].some(isRelative);
}

function hasSpan({ last, on, from, to }: LinkedSegment): boolean {
  if (last !== undefined) return Number.isInteger(last) && last >= 1 && last <= LONGEST_RANGE_DAYS;
  return typeof on === 'string' || [from, to].every((day) => isDay(day) || isRelative(day));
}

/** Checks only what the segment builder needs in order to show it. The server checks the rest. */
function isSound(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return false;
  const segment: LinkedSegment = value;
  const members = groupOf(segment)?.members;
  if (members) return Array.isArray(members) && members.length > 0 && members.every((one) => isSound(one, depth + 1));
  if ('not' in segment) return isSound(segment.not, depth + 1);
  if (typeof (segment.streak ?? segment.balance) === 'string') return true;
  const kind = KINDS.find((name) => typeof segment[name] === 'string');
  return kind === 'tag' || kind === 'online' || (kind !== undefined && hasSpan(segment));
}

export function parseSegment(text: string): LinkedSegment | undefined {
  try {
    const value = JSON.parse(text);
    return isSound(value, 1) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The segment as the API takes it. */
export function withDates(segment: LinkedSegment, todayIn: (source: string) => string): Segment {
  const group = groupOf(segment);
  if (group) return { [group.operator]: group.members.map((member) => withDates(member, todayIn)) } as Segment;
  if (segment.not) return { not: withDates(segment.not, todayIn) };
  const { last, ...rest } = segment;
  const source = segment.active ?? segment.firstSeen;
  const { on, ...undated } = rest;
  if (source && isNamedRange(on)) return { ...undated, ...namedRange(on, todayIn(source)) } as Segment;
  return (last && source ? { ...rest, ...lastDays(last, todayIn(source)) } : rest) as Segment;
}
