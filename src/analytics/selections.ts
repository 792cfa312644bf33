// Which users each kind of segment has.

import { ERASED, MERGED, UNDATED } from '../formats/effects.js';
import { invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayIn } from '../rules/program/source.js';
import { Bitmap } from '../store/bitmap.js';
import { earlier, plus } from '../time/days.js';
import { type AccountNode, AccountNodes, type ReadingOptions } from './accounts/nodes.js';
import type { FigureRange } from './accounts/pass.js';
import { sumDays, withAtLeast } from './day-counts.js';
import { activeInARow } from './in-a-row.js';
import type { ReportParts } from './scan.js';
import type { ShardView } from './shard-view.js';
import { rangeOfSpan, type Span } from './span.js';
import type { Sets } from './versions.js';

/** Gives the users of a segment in one shard. */
export type Selection = (view: ShardView) => Promise<Bitmap>;

/** What the parts of one segment share while they are looked up. `days` counts the days that they will read. */
interface Lookup {
  parts: ReportParts;
  nowMs: number;
  days: number;
  accounts: AccountNode[];
}

/** A segment whose form has been checked, but whose names have not been looked up. */
export interface CheckedSegment extends ReadingOptions {
  /** The programs and events that it reads. A tag or a room belongs to no program, and is listed as undefined. */
  sources: (string | undefined)[];
  /** True if it can hold users who have nothing to do with its sources, as `not` does. */
  reachesOthers: boolean;
  lookUp(lookup: Lookup): Promise<Selection>;
}

/** A segment whose names have been looked up. If it has `accounts`, they must be read before its selection is used. */
export interface FoundSegment {
  selection: Selection;
  accounts: AccountNodes | null;
  /** The one instant by which all its nodes go. */
  nowMs: number;
}

/** In no zone is a user's day more than this many ahead of the source's. */
export const DAYS_AHEAD = 2;

/** Tags, and the lists of erased and merged users, are stored as the sets of this one day. */
const ALWAYS = { from: UNDATED, to: UNDATED };
const COMBINE = { and: 'andInPlace', or: 'orInPlace', xor: 'xorInPlace' } as const;

export async function lookUp(parts: ReportParts, segment: CheckedSegment): Promise<FoundSegment> {
  const [nowMs, nodes]: [number, AccountNode[]] = [parts.store.nowMs(), []];
  const selection = await segment.lookUp({ parts, nowMs, days: 0, accounts: nodes });
  return {
    selection: (view) => view.scoped(() => selection(view)),
    accounts: nodes.length > 0 ? await AccountNodes.lookUp(parts, nodes, nowMs, segment) : null,
    nowMs,
  };
}

export async function select(parts: ReportParts, segment: CheckedSegment): Promise<Selection> {
  const { selection, accounts } = await lookUp(parts, segment);
  await accounts?.readAll();
  return selection;
}

export function inSource(name: string, kind: Sets['kind'], span: Span, atLeast = 1, inARow?: number): CheckedSegment {
  return {
    sources: [name],
    reachesOthers: false,
    async lookUp(lookup) {
      const source = await lookup.parts.store.catalogs.source(name);
      const asked = rangeOfSpan(span, todayIn(source, lookup.nowMs), source.rules.schedule.weekStart);
      const range = { from: asked.from, to: earlier(asked.to, plus(todayIn(source, lookup.nowMs), DAYS_AHEAD)) };
      lookup.days += Math.max(0, range.to - range.from + 1);
      if (lookup.days > limits.segmentDays)
        throw invalid(`The segment spans more than ${limits.segmentDays} days in all. Narrow its ranges.`, {
          code: 'range_too_long',
          maxDays: limits.segmentDays,
        });
      const sets = { source: source.id, kind };
      if (inARow) return (view) => activeInARow(view, source, range, inARow);
      return async (view) =>
        atLeast === 1 ? view.union(sets, range) : withAtLeast(view, await sumDays(view, sets, range), atLeast);
    },
  };
}

export function withFigure(program: string, range: FigureRange): CheckedSegment {
  return {
    sources: [program],
    reachesOthers: false,
    async lookUp({ accounts }) {
      const node: AccountNode = { program, ...range, users: new Map() };
      accounts.push(node);
      // Other calls share the node's bitmaps, so the view gets a copy.
      return (view) => withoutErased(view, node.users.get(view.shard)?.clone() ?? new Bitmap());
    },
  };
}

export function withTag(name: string): CheckedSegment {
  return {
    sources: [undefined],
    reachesOthers: false,
    async lookUp({ parts }) {
      const source = await parts.store.catalogs.tag(name, { create: false });
      return (view) => view.union({ source, kind: 'tag' }, ALWAYS);
    },
  };
}

export function inRoom(room: string): CheckedSegment {
  return {
    sources: [undefined],
    reachesOthers: false,
    async lookUp({ parts: { presence }, nowMs }) {
      return async (view) =>
        withoutErased(view, new Bitmap(Uint32Array.from(await presence.rooms.offsets(room, view.shard, nowMs))));
    },
  };
}

export function outside(segment: CheckedSegment): CheckedSegment {
  return {
    sources: segment.sources,
    reachesOthers: true,
    async lookUp(lookup) {
      const selection = await segment.lookUp(lookup);
      return async (view) =>
        (await withoutErased(view, Bitmap.fromRange(0, view.slots)))
          .andNotInPlace(await view.union(MERGED, ALWAYS))
          .andNotInPlace(await selection(view));
    },
  };
}

export function combined(operator: keyof typeof COMBINE, segments: CheckedSegment[]): CheckedSegment {
  const reaches = segments.map(({ reachesOthers }) => reachesOthers);
  return {
    sources: segments.flatMap(({ sources }) => sources),
    reachesOthers: operator === 'and' ? !reaches.includes(false) : reaches.includes(true),
    async lookUp(lookup) {
      const selections: Selection[] = [];
      for (const segment of segments) selections.push(await segment.lookUp(lookup));
      return async (view) => {
        const users = view.keep(new Bitmap());
        for (const [index, selection] of selections.entries()) {
          await view.scoped(async () => void users[COMBINE[index === 0 ? 'or' : operator]](await selection(view)));
          if (operator === 'and' && users.isEmpty) break;
          await view.pause();
        }
        return users;
      };
    },
  };
}

async function withoutErased(view: ShardView, users: Bitmap): Promise<Bitmap> {
  return view.keep(users).andNotInPlace(await view.union(ERASED, ALWAYS));
}
