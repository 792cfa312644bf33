// Holds a segment to the programs of a limited key. The library checks its form afterwards.

import { type Caller, demandProgram } from '../access/permissions.js';
import { limits } from '../plumbing/limits.js';

/** Checks each source, and says whether the segment holds only users who were active in one of them. */
function isNarrow(caller: Caller, segment: unknown, depth: number): boolean {
  if (typeof segment !== 'object' || segment === null || depth > limits.segmentDepth) return false;
  const { active, firstSeen, tag, online, and, or, xor, not } = segment as Record<string, unknown>;
  const eachOf = (parts: unknown): boolean[] => [parts ?? []].flat().map((part) => isNarrow(caller, part, depth + 1));
  // Tags and rooms belong to no program.
  if ((tag ?? online) !== undefined) demandProgram(caller, undefined);
  const sources = [active, firstSeen].filter((source) => source !== undefined);
  for (const source of sources) demandProgram(caller, String(source));
  const [all, any, excluded] = [eachOf(and), [...eachOf(or), ...eachOf(xor)], eachOf(not)];
  return excluded.length === 0 && !any.includes(false) && (sources.length > 0 || any.length > 0 || all.includes(true));
}

/** For a segment that only narrows a report on one of the caller's programs. */
export function demandSourcesOf(caller: Caller, segment: unknown): void {
  if (caller.programs) isNarrow(caller, segment, 0);
}

/** For a segment whose own users are counted or listed. `not` alone would reach the users of every program. */
export function demandSegment(caller: Caller, segment: unknown): void {
  if (caller.programs && !isNarrow(caller, segment, 0)) demandProgram(caller, undefined);
}
