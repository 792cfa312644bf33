// Checks a program's stored boards against those that were counted from its members.
import { isDeepStrictEqual } from 'node:util';
import { type BoardMoves, sectionKey } from '../../formats/effects.js';
import { Ranking } from '../../formats/ranking.js';
import { getOrAdd } from '../../plumbing/collections.js';
import { BOARDS } from '../../rules/boards/board-rule.js';
import type { Source } from '../../rules/program/source.js';
import type { Section } from '../../rules/views/scores.js';
import { readSections } from '../../sql/boards.js';
import { firstKeptDay, isSectionKept } from '../../store/fold-boards.js';
import { plus } from '../../time/days.js';
import type { Snapshot } from './snapshot.js';

/** The sections of one program, by `sectionKey`. */
export type Rankings = Map<number | string, { section: Section; ranking: Ranking }>;

export function addMoves(rankings: Rankings, source: Source, nowMs: number, moves: Iterable<BoardMoves>): void {
  const keptFrom = firstKeptDay(source, nowMs);
  for (const { source: id, rankKeys, ...section } of moves) {
    if (id !== source.id || !isSectionKept(section, keptFrom)) continue;
    const { ranking } = getOrAdd(rankings, sectionKey(id, section), () => ({ section, ranking: new Ranking() }));
    ranking.moveAll(rankKeys);
  }
}

/** A sentence for each board that is wrong. */
export async function boardFaults(
  { queries, pending, nowMs }: Snapshot,
  source: Source,
  expected: Rankings,
): Promise<string[]> {
  const faults: string[] = [];
  const stored: Rankings = new Map();
  for (const board of BOARDS) {
    const sections = await readSections(queries, source.id, board, { withLeaders: true });
    for (const { counts, leaders, ...section } of sections) {
      try {
        const ranking = Ranking.decode(counts);
        ranking.readLeaders(leaders);
        stored.set(sectionKey(source.id, section), { section, ranking });
      } catch {
        faults.push(`The ${board} board cannot be read.`);
      }
    }
  }
  addMoves(stored, source, nowMs, pending.moves.values());

  for (const [key, { section }] of new Map([...stored, ...expected])) {
    // A process whose clock is a little ahead may have dropped the oldest section.
    if (!isSectionKept(section, plus(firstKeptDay(source, nowMs), 1))) continue;
    const rankings = [stored, expected].map((side) => side.get(key)?.ranking ?? new Ranking());
    // Each side names its leaders only down to its own cutoff, so they are compared above the higher one.
    const cutoff = Math.max(...rankings.map((ranking) => ranking.cutoff));
    const [found, wanted] = rankings.map(({ users, leaders }) => [
      users,
      leaders.filter((rankKey) => rankKey >= cutoff),
    ]);
    if (!isDeepStrictEqual(found, wanted)) faults.push(`The ${section.board} board does not match its members.`);
  }
  return faults;
}
