// A program's leaderboards.

import { leaderboardOf, leaderboardShape } from '../boards/leaderboard.js';
import { findBoard, rankOf, userRankShape } from '../boards/rank.js';
import { oneOf, type UserId, wholeNumber } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';
import { BOARDS, type Board } from '../rules/views/scores.js';
import { consistent, inProgram, month, PROGRAM_PATH, USER_PATH, user, users } from './fields.js';
import { type Given, operation } from './operation.js';

const board = oneOf(BOARDS);
const among = users(limits.usersPerRead);

const leaderboardOptions = {
  /** For the `month` board. Default: the present month in the program's zone. */
  month: month.optional().describe('Default: the present month.'),
  /** Only the first 1,000 places can be listed. */
  limit: wholeNumber(1, limits.listedRanks).optional().describe('Default 100, or all of `among`.'),
  offset: wholeNumber(0, limits.listedRanks - 1).optional(),
  /** Ranks only these users, up to 1,000: friends, a class or a league. */
  among: among.optional(),
  /** For a user beyond the listed places, the page has their entry alone. */
  around: user.optional().describe('In place of `offset`: the page that has this user in its middle.'),
};
export interface LeaderboardOptions extends Given<typeof leaderboardOptions> {}

const boardRoute = {
  path: `${PROGRAM_PATH}/leaderboards/{board}`,
  answers: { 200: 'Ties share a rank.' },
  access: { role: 'read', can: ['leaderboard'] },
  share: 'query',
} as const;

export const boards = {
  /** Null for a user without a score. */
  rank: operation({
    scope: inProgram,
    input: { board, user, month: leaderboardOptions.month, consistent },
    positional: (board: Board, user: UserId) => ({ board, user }),
    run: async (engine, input) => rankOf(engine, await findBoard(engine.store, input), input.user, input.consistent),
    result: userRankShape.nullable(),
    http: {
      method: 'GET',
      path: `${USER_PATH}/ranks/{board}`,
      summary: "A user's rank",
      answers: { 200: 'Null for a user without a score.' },
      access: { role: 'read', can: ['read', 'leaderboard'] },
      share: 'query',
    },
  }),

  leaderboard: operation({
    scope: inProgram,
    input: { board, ...leaderboardOptions },
    positional: (board: Board) => ({ board }),
    run: async (engine, input) => leaderboardOf(engine, await findBoard(engine.store, input), input),
    result: leaderboardShape,
    http: [
      { ...boardRoute, method: 'GET', summary: 'A page of a leaderboard', fields: { among: null } },
      {
        ...boardRoute,
        id: 'leaderboardAmong',
        method: 'POST',
        summary: 'A leaderboard among some users: friends, a class or a league',
        fields: { among },
        bodyBytes: limits.documentBodyBytes,
      },
    ],
  }),
};
