import type { z } from 'zod';
import { strict, type UserId, userField, wholeNumber } from '../../input/fields.js';
import { uncheckedListOf } from '../../operations/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { Board } from '../../rules/views/scores.js';
import { consistent, month, numberInQuery, USER } from '../requests.js';
import { type Route, route } from '../route.js';
import * as shapes from '../shapes.js';

const fieldsOf = (number: (field: z.ZodNumber) => z.ZodType<number>): z.ZodRawShape => ({
  month,
  limit: number(wholeNumber(1, limits.listedRanks)).optional().describe('Default 100, or all of `among`.'),
  offset: number(wholeNumber(0, limits.listedRanks - 1)).optional(),
  around: userField.optional().describe('In place of `offset`: the page that has this user in its middle.'),
});

const board = {
  share: 'query',
  path: '/v1/programs/{program}/leaderboards/{board}',
  access: { role: 'read', can: ['leaderboard'] },
  answers: { 200: ['Ties share a rank.', shapes.leaderboard] },
} as const satisfies Partial<Route>;

export const boardRoutes = [
  route({
    id: 'rank',
    share: 'query',
    method: 'GET',
    path: `${USER}/ranks/{board}`,
    summary: "A user's rank",
    access: { role: 'read', can: ['read', 'leaderboard'] },
    query: strict({ month, consistent }),
    answers: { 200: ['Null for a user without a score.', shapes.userRank.nullable()] },
    handle: ({ daybit, params, query }) =>
      daybit.program(params.program).rank(params.board as Board, params.user, query),
  }),
  route({
    ...board,
    id: 'leaderboard',
    method: 'GET',
    summary: 'A page of a leaderboard',
    query: strict(fieldsOf(numberInQuery)),
    handle: ({ daybit, params, query }) => daybit.program(params.program).leaderboard(params.board as Board, query),
  }),
  route({
    ...board,
    id: 'leaderboardAmong',
    method: 'POST',
    summary: 'A leaderboard among some users: friends, a class or a league',
    body: strict({ among: uncheckedListOf<UserId>('UserId', limits.usersPerRead), ...fieldsOf((field) => field) }),
    bodyBytes: limits.documentBodyBytes,
    handle: ({ daybit, params, body }) => daybit.program(params.program).leaderboard(params.board as Board, body),
  }),
];
