import { PLACES } from '../rules/boards/board-rule.js';
import { isHidden } from '../rules/member/flags.js';
import type { HeldScore, Member } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { type ChangedMonth, changedMonths } from '../rules/streaks/changed-months.js';
import { countBits, countingMask, lowestBit, markIn } from '../rules/streaks/marks.js';
import { changedWeeks, type Score, type Section, scoresOf } from '../rules/views/scores.js';
import { type EpochDay, firstDayOf, plus } from '../time/days.js';
import type { Effects } from './effects.js';
import { rankKeyOf } from './ranking.js';
import type { Slot } from './slots.js';
import { newStoredMember, type StoredMember } from './stored-member.js';

function isAmong(scores: readonly Score[], one: Score): boolean {
  for (const { board, score, from, until, zone } of scores) {
    if (board === one.board && score === one.score && from === one.from && until === one.until && zone === one.zone)
      return true;
  }
  return false;
}

function addActive(effects: Effects, source: Source, slot: Slot, { old, marks }: ChangedMonth): void {
  const { month } = marks;
  for (let changed = old.checked ^ marks.checked; changed !== 0; changed &= changed - 1) {
    const day = plus(firstDayOf(month), lowestBit(changed));
    // `~slot` is a user who leaves the set.
    effects.bitsOf({ source: source.id, kind: 'active', day }).push(markIn(marks, day) === 'checked' ? slot : ~slot);
  }
}

function addMove(
  effects: Effects,
  source: Source,
  slot: Slot,
  section: Section,
  oldScore: number,
  score: number,
): void {
  const rankKeys = effects.rankKeysOf(source.id, section);
  if (oldScore > 0) rankKeys.push(-rankKeyOf(oldScore, slot));
  if (score > 0) rankKeys.push(rankKeyOf(score, slot));
}

function addMonthScore(effects: Effects, source: Source, slot: Slot, { old, marks }: ChangedMonth): void {
  const { month } = marks;
  const oldScore = countBits(countingMask(old));
  const score = countBits(countingMask(marks));
  if (oldScore !== score)
    addMove(effects, source, slot, { board: 'month', zone: '', from: month, until: month }, oldScore, score);
}

/** For the boards, a hidden user is the same as one who never came. */
function shownOf(stored: StoredMember): StoredMember {
  return isHidden(stored.member.flags) ? newStoredMember : stored;
}

/** A tree lists the highest score first, so a place is stored as its distance below this. */
const PLACE_BOUND = 2 ** 32;

/** Turns a member's score into its tree's, and back. */
export function treeScoreOf({ board, score }: Pick<HeldScore, 'board' | 'score'>): number {
  return board === PLACES ? PLACE_BOUND - score : score;
}

/** Adds a move for each of `scores` that `others` lack. */
function addTreeMoves(
  effects: Effects,
  source: Source,
  slot: Slot,
  scores: readonly HeldScore[],
  others: readonly HeldScore[],
  sign: 1 | -1,
): void {
  for (const held of scores) {
    const { board, period, score } = held;
    if (others.some((other) => other.board === board && other.period === period && other.score === score)) continue;
    const moves = effects.movesIn({ source: source.id, board, period });
    moves.scores.push(sign * treeScoreOf(held));
    moves.slots.push(slot);
  }
}

/** Adds what a change of the `scores` of a member who is not hidden means for the trees. */
export function addHeldScores(effects: Effects, source: Source, slot: Slot, before: Member, after: Member): void {
  if (before.scores === after.scores) return;
  addTreeMoves(effects, source, slot, before.scores, after.scores, -1);
  addTreeMoves(effects, source, slot, after.scores, before.scores, 1);
}

function addScores(
  effects: Effects,
  source: Source,
  slot: Slot,
  before: StoredMember,
  after: StoredMember,
  firstWeekEnd: EpochDay,
): void {
  const left = scoresOf(before.member, before.asOf, source.rules);
  const taken = scoresOf(after.member, after.asOf, source.rules);
  const months = changedMonths(before.member.timeline, after.member.timeline);
  const weeks = changedWeeks(
    before.member.timeline,
    after.member.timeline,
    months,
    source.rules.schedule,
    firstWeekEnd,
  );
  for (const week of weeks) addMove(effects, source, slot, week, week.oldScore, week.score);
  for (const one of left)
    if (one.score > 0 && !isAmong(taken, one)) effects.rankKeysOf(source.id, one).push(-rankKeyOf(one.score, slot));
  for (const one of taken)
    if (one.score > 0 && !isAmong(left, one)) effects.rankKeysOf(source.id, one).push(rankKeyOf(one.score, slot));
  for (const month of months) addMonthScore(effects, source, slot, month);
  addHeldScores(effects, source, slot, before.member, after.member);
}

/**
 * Adds what a change to a member means for the bitmaps and the boards. With `newStoredMember` as `before`, that is all that
 * the member puts there, and with it as `after`, all that is taken away. It asks about older months before it adds
 * anything, so it is safe under `fromRecentMonths`. To hide or show a user, it needs their whole history.
 * The `week` board gets only the weeks that end on `firstWeekEnd` or later.
 */
export function addDifference(
  effects: Effects,
  source: Source,
  slot: Slot,
  before: StoredMember,
  after: StoredMember,
  firstWeekEnd: EpochDay,
): void {
  if (source.kind === 'program') addScores(effects, source, slot, shownOf(before), shownOf(after), firstWeekEnd);
  const was = before.member.timeline;
  const is = after.member.timeline;
  for (const month of changedMonths(was, is)) addActive(effects, source, slot, month);

  const oldFirst = was.firstActiveDay;
  const first = is.firstActiveDay;
  if (oldFirst === first) return;
  if (oldFirst !== null) effects.bitsOf({ source: source.id, kind: 'first', day: oldFirst }).push(~slot);
  if (first !== null) effects.bitsOf({ source: source.id, kind: 'first', day: first }).push(slot);
}
