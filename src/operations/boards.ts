// A program's leaderboards.

import { z } from 'zod';
import { type BoardId, findBoard } from '../boards/find-board.js';
import { leaderboardOf, leaderboardShape } from '../boards/leaderboard.js';
import { boardInfoShape, boardsOf } from '../boards/list-boards.js';
import { rankOf, userRankShape } from '../boards/rank.js';
import { type UserId, wholeNumber } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';
import { consistent, day, inProgram, month, PROGRAM_PATH, USER_PATH, user, users } from './fields.js';
import { type Given, operation } from './operation.js';

/** Each program has its own boards, so the name is checked when it is looked up. */
const board = z.custom<BoardId>();
const among = users(limits.usersPerRead);

const periodOptions = {
  /** For the `month` board, and boards per month. Default: the present month in the program's zone. */
  month: month.optional().describe('Default: the present month.'),
  /** For the `week` board, and boards per week: any day in the week. */
  week: day.optional().describe('Any day in it. Default: the present week.'),
};

const leaderboardOptions = {
  ...periodOptions,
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
    input: { board, user, ...periodOptions, consistent },
    positional: (board: BoardId, user: UserId) => ({ board, user }),
    run: async (engine, input) => rankOf(engine, await findBoard(engine, input), input.user, input.consistent),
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

  /** The boards that the program has today, with the periods that each can be asked for. */
  leaderboards: operation({
    scope: inProgram,
    async run({ store }, { program }) {
      // Another process may have only just changed the rules.
      await store.catalogs.latest();
      return boardsOf(await store.catalogs.source(program, 'program'), store.nowMs());
    },
    result: z.array(boardInfoShape),
    http: {
      method: 'GET',
      path: `${PROGRAM_PATH}/leaderboards`,
      summary: "A program's leaderboards",
      answers: { 200: 'The built-in boards, and then those of its rules.' },
      access: boardRoute.access,
    },
  }),

  leaderboard: operation({
    scope: inProgram,
    input: { board, ...leaderboardOptions },
    positional: (board: BoardId) => ({ board }),
    run: async (engine, input) => leaderboardOf(engine, await findBoard(engine, input), input),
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
