// What ranks and pages need to know of a board, however it is stored.

import type { Slot } from '../formats/slots.js';
import type { Reader } from '../members/reader.js';
import { isHidden } from '../rules/member/flags.js';
import type { Member } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import type { Store } from '../store/store.js';
import type { Sweeps } from '../store/sweeps.js';
import type { Sections } from './sections.js';
import type { Trees } from './trees.js';

/** The parts of the engine that boards work with. */
export interface BoardParts {
  store: Store;
  reader: Reader;
  sweeps: Sweeps;
  sections: Sections;
  trees: Trees;
}

export interface Standing {
  slot: Slot;
  score: number;
}

export interface Standings {
  /** How many users are on the board. */
  total: number;
  /** The highest score first, and equal ones by slot. */
  best: readonly Standing[];
}

/** How many users are on a board, how many of them have a higher score than some score, and how many at least that one. */
export interface Counts {
  total: number;
  above: number;
  atLeast: number;
}

/** One board of one program in one period. Here a higher score is always better. */
export interface RankedBoard {
  source: Source;
  /** 0 if the member has none. */
  scoreOf(member: Member, rules: Rules): number;
  /** At most `wanted` users. */
  leaders(wanted: number): Promise<Standings>;
  countsAround(score: number): Promise<Counts>;
  /** Only for a board on which callers see another rank or score than these. */
  shown?(score: number): { rank: number; score: number };
}

/** Gives the function that works out a member's score, which is 0 for a user who is not on the board. */
export function scoreOn(board: RankedBoard): (member: Member, rules: Rules) => number {
  return (member, rules) => (isHidden(member.flags) ? 0 : board.scoreOf(member, rules));
}
