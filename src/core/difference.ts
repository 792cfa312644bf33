import type { Account } from './account.js';
import type { Effects } from './effects.js';
import { countBits, countingMask, daysOfMask } from './marks.js';
import type { Rules } from './rules.js';
import type { Slot } from './slots.js';
import { type Standing, standingsOf } from './standings.js';
import { placeOf } from './tally.js';
import { changedMonths } from './timeline.js';

/** A source of activity. Programs have rewards and boards; events have neither. */
export interface Source {
  id: number;
  name: string;
  kind: 'program' | 'event';
  rules: Rules;
}

function isAmong(standings: readonly Standing[], one: Standing): boolean {
  return standings.some(
    ({ board, score, from, until, zone }) =>
      board === one.board && score === one.score && from === one.from && until === one.until && zone === one.zone,
  );
}

/**
 * Adds what a change to an account means for the bitmaps and the boards. From `newAccount` it gives all that the
 * account puts there, and to `newAccount` it takes all that away. If it needs history, it has added nothing.
 */
export function addDifference(effects: Effects, source: Source, slot: Slot, before: Account, after: Account): void {
  const hasBoards = source.kind === 'program';
  const left = hasBoards ? standingsOf(before.member, before.asOf, source.rules.ends) : [];
  const taken = hasBoards ? standingsOf(after.member, after.asOf, source.rules.ends) : [];
  const [was, is] = [before.member.timeline, after.member.timeline];

  for (const standing of left)
    if (!isAmong(taken, standing)) effects.placesOf(source.id, standing).push(-placeOf(standing.score, slot));
  for (const standing of taken)
    if (!isAmong(left, standing)) effects.placesOf(source.id, standing).push(placeOf(standing.score, slot));

  for (const [old, marks] of changedMonths(was, is)) {
    const { month } = marks;
    for (const day of daysOfMask(month, old.checked & ~marks.checked))
      effects.bitsOf({ source: source.id, kind: 'active', day }).push(~slot);
    for (const day of daysOfMask(month, marks.checked & ~old.checked))
      effects.bitsOf({ source: source.id, kind: 'active', day }).push(slot);

    const [oldScore, score] = [countBits(countingMask(old)), countBits(countingMask(marks))];
    if (!hasBoards || oldScore === score) continue;
    const places = effects.placesOf(source.id, { board: 'month', zone: '', from: month, until: month });
    if (oldScore > 0) places.push(-placeOf(oldScore, slot));
    if (score > 0) places.push(placeOf(score, slot));
  }

  const [oldFirst, first] = [was.firstActiveDay, is.firstActiveDay];
  if (oldFirst === first) return;
  if (oldFirst !== null) effects.bitsOf({ source: source.id, kind: 'first', day: oldFirst }).push(~slot);
  if (first !== null) effects.bitsOf({ source: source.id, kind: 'first', day: first }).push(slot);
}
