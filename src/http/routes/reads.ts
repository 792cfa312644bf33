import { z } from 'zod';
import { withinHoursField } from '../../check-ins/reads.js';
import { dayField, monthField, parseUser, strict, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { Status } from '../../rules/results.js';
import type { Board } from '../../rules/views/standings.js';
import { consistent, cursor, numberInQuery, pageLimit } from '../requests.js';
import { route } from '../route.js';
import * as shapes from '../shapes.js';

const USER = '/v1/programs/{program}/users/{user}';

const month = monthField.optional().describe('Default: the present month.');

export const readRoutes = [
  route({
    id: 'status',
    method: 'GET',
    path: USER,
    summary: "A user's streak, balances and next rewards",
    access: { role: 'read', can: ['read'] },
    query: strict({ consistent }),
    answers: { 200: ['The status. An unknown user has an empty one.', shapes.status] },
    handle: ({ daybit, params, query }) => daybit.program(params.program).status(params.user, query),
  }),
  route({
    id: 'calendar',
    method: 'GET',
    path: `${USER}/calendar`,
    summary: "A user's month",
    access: { role: 'read', can: ['read'] },
    query: strict({ month, consistent }),
    answers: { 200: ['Each day with its mark.', shapes.calendar] },
    handle: ({ daybit, params, query: { month, ...options } }) =>
      daybit.program(params.program).calendar(params.user, month, options),
  }),
  route({
    id: 'history',
    method: 'GET',
    path: `${USER}/history`,
    summary: "A user's runs of days",
    access: { role: 'read', can: ['read'] },
    query: strict({ from: dayField.optional(), to: dayField.optional(), consistent }),
    answers: { 200: ['The runs, cut to the range, oldest first.', shapes.history] },
    handle: ({ daybit, params, query }) => daybit.program(params.program).history(params.user, query),
  }),
  route({
    id: 'ledger',
    share: 'query',
    method: 'GET',
    path: `${USER}/ledger`,
    summary: "A user's ledger",
    access: { role: 'read', can: ['read'] },
    query: strict({ limit: pageLimit.describe('Default 50.'), cursor, consistent }),
    answers: { 200: ['A page of entries, newest first.', shapes.ledgerPage] },
    handle: ({ daybit, params, query }) => daybit.program(params.program).ledger(params.user, query),
  }),
  route({
    id: 'rank',
    share: 'query',
    method: 'GET',
    path: `${USER}/ranks/{board}`,
    summary: "A user's rank",
    access: { role: 'read', can: ['read', 'leaderboard'] },
    query: strict({ month, consistent }),
    answers: { 200: ['Null for a user without a score.', shapes.rank.nullable()] },
    handle: ({ daybit, params, query }) =>
      daybit.program(params.program).rank(params.board as Board, params.user, query),
  }),
  route({
    id: 'leaderboard',
    share: 'query',
    method: 'GET',
    path: '/v1/programs/{program}/leaderboards/{board}',
    summary: 'The top of a leaderboard',
    access: { role: 'read', can: ['leaderboard'] },
    query: strict({
      month,
      limit: numberInQuery(wholeNumber(1, limits.listedRanks)).optional().describe('Default 100.'),
      offset: numberInQuery(wholeNumber(0, limits.listedRanks - 1)).optional(),
    }),
    answers: { 200: ['Ties share a rank.', shapes.leaderboard] },
    handle: ({ daybit, params, query }) => daybit.program(params.program).leaderboard(params.board as Board, query),
  }),
  route({
    id: 'atRisk',
    share: 'query',
    method: 'GET',
    path: '/v1/programs/{program}/at-risk',
    summary: 'Users whose streak ends soon unless they check in',
    access: { role: 'read' },
    query: strict({
      withinHours: numberInQuery(withinHoursField),
      limit: pageLimit.describe('Default 100.'),
      cursor,
    }),
    answers: {
      200: ['A page, in the order of ids.', z.object({ users: z.array(shapes.status), nextCursor: shapes.nextCursor })],
    },
    async handle({ daybit, params, query: { withinHours, limit = 100, cursor } }) {
      const after = cursor === undefined ? undefined : parseUser(cursor, 'query.cursor');
      const users: Status[] = [];
      for await (const status of daybit.program(params.program).atRisk({ withinHours, after })) {
        if (users.length === limit) return { users, nextCursor: users.at(-1)?.user };
        users.push(status);
      }
      return { users, nextCursor: null };
    },
  }),
];
