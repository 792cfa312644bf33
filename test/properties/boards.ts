// A program's boards against the model.
import { expect } from 'vitest';
import { rejectsWith } from '../support/scenario.js';
import { addDays } from './model/dates.js';
import { daysOfWeek } from './model/earnings.js';
import { reach } from './model/reached.js';
import { scoreOf } from './model/scores.js';
import { boardOf, pageAround, placesOf, scoresOf } from './model/views.js';

const BOARDS = ['streak', 'longest', 'total', 'month', 'week', 'week_streak'];
const EARLIER_WEEKS = 12;

/** Each user who is not hidden, with the score that `scoreFor` gives their model. */
function scoredBy({ users }, scoreFor) {
  const shown = Object.values(users).filter(({ person }) => !person.hidden && !person.blocked);
  return shown.map((user) => ({ user: user.person.name, score: scoreFor(user) }));
}

/** Compares the whole board, and by turns a user's rank, the page around them, or the board among all but them. */
async function expectBoard(side, board, scored, period = {}, rankAll = boardOf) {
  const { p } = side;
  const name = [board, ...Object.values(period)].join(' of ');
  const { total, entries } = rankAll(scored);
  expect(await p.leaderboard(board, period), name).toEqual({ total, entries });

  const ids = Object.keys(side.users);
  const turn = side.boardsSeen++ + Math.floor(side.now / 3_600_000);
  const user = ids[turn % ids.length];
  if (turn % 3 === 0) {
    const own = entries.find((entry) => entry.user === user);
    const ahead = entries.filter(({ rank }) => rank > own?.rank).length;
    expect(await p.rank(board, user, period), `rank on ${name}`).toEqual(
      own ? { rank: own.rank, score: own.score, total, ahead } : null,
    );
  } else if (turn % 3 === 1) {
    const limit = 1 + (turn % 5);
    expect(await p.leaderboard(board, { ...period, around: user, limit }), `${name} around a user`).toEqual({
      total,
      entries: pageAround(entries, user, limit),
    });
  } else {
    const among = ['stranger', ...ids.filter((id) => id !== user).reverse()];
    expect(await p.leaderboard(board, { ...period, among }), `${name} among friends`).toEqual(
      rankAll(scored.filter((one) => one.user !== user)),
    );
  }
}

async function expectDays(side) {
  const { model, now, p } = side;
  const today = model.today(now);
  const all = scoredBy(side, (user) => scoresOf(user, now));
  for (const board of BOARDS) {
    const scored = all.map(({ user, score }) => ({ user, score: score[board] }));
    if (board !== 'week_streak' || model.goalOfWeek(model.weekOf(today))) await expectBoard(side, board, scored);
    else await rejectsWith(p.leaderboard(board), 'invalid_input', /weekGoal/);
  }
  for (const weeksAgo of [1, 2 + (side.boardsSeen % (EARLIER_WEEKS - 1))]) {
    const week = addDays(today, -7 * weeksAgo);
    const scored = scoredBy(side, (user) => user.counting(daysOfWeek(model.weekOf(week))).length);
    reach('twelfth week back', weeksAgo === EARLIER_WEEKS && boardOf(scored).total > 0);
    await expectBoard(side, 'week', scored, { week });
  }
  const week = addDays(model.weekOf(today), -7 * EARLIER_WEEKS - 1);
  await rejectsWith(p.leaderboard('week', { week }), 'invalid_input', /week/);
}

async function expectAmounts(side, board) {
  const { model, now, p } = side;
  const today = model.sharers[0].today(now);
  const scoredOn = (day) => scoredBy(side, (user) => scoreOf(user, board, day));
  const { entries } = boardOf(scoredOn(today));
  reach('tie of amounts', new Set(entries.map(({ rank }) => rank)).size < entries.length);
  reach('board of progress', board.progress === true && entries.length > 0);
  reach("score on the wallet's day", today !== model.today(now) && entries.length > 0);
  await expectBoard(side, board.id, scoredOn(today));
  if (board.per === 'total') return;

  const isWeekly = board.per === 'week';
  const lastDayBefore = (day) => addDays(isWeekly ? model.weekOf(day) : `${day.slice(0, 7)}-01`, -1);
  const periodOn = (day) => (isWeekly ? { week: day } : { month: day.slice(0, 7) });
  const before = lastDayBefore(today);
  reach('scores of the period before', boardOf(scoredOn(before)).total > 0);
  await expectBoard(side, board.id, scoredOn(before), periodOn(before));
  await rejectsWith(p.leaderboard(board.id, periodOn(lastDayBefore(before))), 'invalid_input', RegExp(board.per));
}

async function expectPlaces(side) {
  const { model, now, p } = side;
  if (!model.rules.places) return rejectsWith(p.leaderboard('today'), 'invalid_input', /places/);
  const scored = scoredBy(side, ({ state }) => state.places[model.today(now)] ?? 0);
  const { total, entries } = placesOf(scored);
  reach('unused place', entries.at(-1)?.rank > total);
  await expectBoard(side, 'today', scored, {}, placesOf);
}

/** The boards that the rules add. A score can soon be too old to ask for, so these are compared more often. */
export async function expectAddedBoards(side) {
  await side.daybit.flush();
  for (const board of side.model.rules.boards) await expectAmounts(side, board);
  await expectPlaces(side);
}

export async function expectBoards(side) {
  await expectAddedBoards(side);
  await expectDays(side);
}
