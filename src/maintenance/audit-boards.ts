// Checks a program's stored boards against boards that were counted in memory.
import { isDeepStrictEqual } from 'node:util';
import { type BoardMoves, sectionKey } from '../formats/effects.js';
import { Tally } from '../formats/tally.js';
import { getOrAdd } from '../plumbing/collections.js';
import type { Source } from '../rules/program/source.js';
import { BOARDS, type Section } from '../rules/views/standings.js';
import { readSections } from '../sql/boards.js';
import type { Queries } from '../sql/database.js';
import { horizonOf, isWithinHorizon } from '../store/fold-boards.js';
import { plus } from '../time/days.js';

/** The sections of one program, by `sectionKey`. */
export type Tallies = Map<number | string, { section: Section; tally: Tally }>;

export function addMoves(tallies: Tallies, source: Source, nowMs: number, moves: Iterable<BoardMoves>): void {
  const horizon = horizonOf(source, nowMs);
  for (const { source: id, rankKeys, ...section } of moves) {
    if (id !== source.id || !isWithinHorizon(section, horizon)) continue;
    const { tally } = getOrAdd(tallies, sectionKey(id, section), () => ({ section, tally: new Tally() }));
    for (const rankKey of rankKeys) tally.move(rankKey);
  }
}

/** `pending` are the moves that are still in the outbox. */
export async function boardFaults(
  queries: Queries,
  source: Source,
  nowMs: number,
  expected: Tallies,
  pending: Iterable<BoardMoves>,
): Promise<string[]> {
  const faults: string[] = [];
  const stored: Tallies = new Map();
  for (const board of BOARDS) {
    for (const { counts, leaders, ...section } of await readSections(queries, source.id, board, {
      withLeaders: true,
    })) {
      try {
        const tally = Tally.decode(counts);
        tally.readLeaders(leaders);
        stored.set(sectionKey(source.id, section), { section, tally });
      } catch {
        faults.push(`The ${board} board cannot be read.`);
      }
    }
  }
  addMoves(stored, source, nowMs, pending);

  for (const [key, { section }] of new Map([...stored, ...expected])) {
    // A process whose clock is a little ahead may have dropped the oldest section.
    if (!isWithinHorizon(section, plus(horizonOf(source, nowMs), 1))) continue;
    const tallies = [stored, expected].map((side) => side.get(key)?.tally ?? new Tally());
    const cutoff = Math.max(...tallies.map((tally) => tally.cutoff));
    const [found, wanted] = tallies.map(({ users, leaders }) => [
      users,
      leaders.filter((rankKey) => rankKey >= cutoff),
    ]);
    if (!isDeepStrictEqual(found, wanted)) faults.push(`The ${section.board} board does not match its members.`);
  }
  return faults;
}
