// What there is to choose from. It is read again with each page.
import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { RoomCount, SourceInfo } from '../../src/index.js';
import { api } from './api.js';
import { param } from './route.js';

export interface Catalog {
  role: string;
  sources: SourceInfo[];
  tags: string[];
  rooms: RoomCount[];
}

export const CatalogContext = createContext<Catalog>({ role: 'read', sources: [], tags: [], rooms: [] });

export async function readCatalog(): Promise<Catalog> {
  const [{ role }, sources, tags, rooms] = await Promise.all([
    api<{ role: string }>('me'),
    api<SourceInfo[]>('sources'),
    api<string[]>('tags'),
    // Rooms live in Redis, and every page must work without it.
    api<RoomCount[]>('presence').catch(() => []),
  ]);
  return { role, sources, tags, rooms };
}

export function useCatalog(): Catalog {
  return useContext(CatalogContext);
}

/** The source that the URL names. An unknown name is kept, so that the server says so and no other's numbers are shown. */
export function useSource(name: 'source' | 'program'): SourceInfo {
  const { sources } = useCatalog();
  const usual = sources.find((source) => source.name === 'daily') ?? sources.find(({ kind }) => kind === 'program');
  if (!usual) throw new Error('This database has no program.');
  const wanted = param(name) ?? usual.name;
  return sources.find((source) => source.name === wanted) ?? { ...usual, name: wanted };
}
