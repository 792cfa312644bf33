// The names that pages offer in their lists, and what the operator's key may do.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ApiKey, RoomCount, Segment, SourceInfo } from '../../src/index.js';
import { api, unlessForbidden } from './api.js';
import { Mistake } from './errors.js';
import { param } from './route.js';
import { parseSegment } from './segment.js';

export type Caller = Pick<ApiKey, 'id' | 'role' | 'programs'>;

export interface Catalog {
  sources: SourceInfo[];
  tags: string[];
  rooms: RoomCount[];
}

export const CallerContext = createContext<Caller>({ id: '', role: 'read', programs: null });
export const CatalogContext = createContext<Catalog>({ sources: [], tags: [], rooms: [] });

export async function readCatalog(): Promise<Catalog> {
  const [sources, tags, rooms] = await Promise.all([
    api<SourceInfo[]>('sources'),
    unlessForbidden(api<string[]>('tags'), []),
    // Rooms live in Redis, and every page must work without it.
    api<RoomCount[]>('presence').catch(() => []),
  ]);
  return { sources, tags, rooms };
}

export function useCaller(): Caller {
  return useContext(CallerContext);
}

export function useCatalog(): Catalog {
  return useContext(CatalogContext);
}

/** The source that the URL names. An unknown name is kept, so that the page shows the server's error rather than another source's figures. */
export function useSource(name: 'source' | 'program'): SourceInfo {
  const { sources } = useCatalog();
  const programs = sources.filter(({ kind }) => kind === 'program');
  const usual =
    programs.find((program) => program.name === 'daily') ?? programs[0] ?? (name === 'source' && sources[0]);
  if (!usual)
    throw new Mistake('There is no program. Make one under Programs.', '还没有任何签到活动，请先到“签到活动”页新建。');
  // A program that was picked on one page is the source of the next, and the other way round.
  const carried = param(name === 'source' ? 'program' : 'source');
  const isEvent = sources.some((source) => source.name === carried && source.kind === 'event');
  const wanted = param(name) ?? (isEvent ? undefined : carried) ?? usual.name;
  return sources.find((source) => source.name === wanted) ?? { ...usual, name: wanted };
}

/** The URL's segment. The server checks what `parseSegment` does not. */
export function segmentInUrl(): Segment | undefined {
  return parseSegment(param('within') ?? '') as Segment | undefined;
}
