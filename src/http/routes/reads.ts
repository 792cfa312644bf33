import { z } from 'zod';
import { minStreakField, streakUnitField, withinHoursField } from '../../check-ins/reads.js';
import { dayField, flagField, parseUser, strict, type UserId } from '../../input/fields.js';
import { AnswerSize } from '../../plumbing/answer-size.js';
import { limits } from '../../plumbing/limits.js';
import type { Status } from '../../rules/results.js';
import { entryFor } from '../actors.js';
import { consistent, cursor, month, numberInQuery, pageLimit, USER, uncheckedListOf } from '../requests.js';
import { route } from '../route.js';
import * as shapes from '../shapes.js';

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
    id: 'statuses',
    share: 'query',
    method: 'POST',
    path: '/v1/programs/{program}/statuses',
    summary: `The statuses of up to ${limits.usersPerRead} users`,
    access: { role: 'read' },
    body: strict({ users: uncheckedListOf<UserId>('UserId', limits.usersPerRead), consistent: flagField.optional() }),
    bodyBytes: limits.documentBodyBytes,
    answers: { 200: ['In the order given.', z.array(shapes.status)] },
    handle: ({ daybit, params, body: { users, ...options } }) =>
      daybit.program(params.program).statuses(users, options),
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
    async handle({ daybit, caller, params, query }) {
      const { entries, nextCursor } = await daybit.program(params.program).ledger(params.user, query);
      return { entries: entries.map((entry) => entryFor(caller, entry)), nextCursor };
    },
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
      minStreak: numberInQuery(minStreakField).optional().describe('In the unit of `of`. Default 1.'),
      of: streakUnitField.optional().describe('Which streak. Default: `week` with a `weekGoal`, and otherwise `day`.'),
      limit: pageLimit.describe('Default 100.'),
      cursor,
    }),
    answers: {
      200: ['A page, in the order of ids.', z.object({ users: z.array(shapes.status), nextCursor: shapes.nextCursor })],
    },
    async handle({ daybit, params, query: { withinHours, minStreak, of, limit = 100, cursor } }) {
      const after = cursor === undefined ? undefined : parseUser(cursor, 'query.cursor');
      const [users, size]: [Status[], AnswerSize] = [[], new AnswerSize()];
      for await (const status of daybit.program(params.program).atRisk({ withinHours, minStreak, of, after })) {
        if (users.length === limit || !size.fits(status)) return { users, nextCursor: users.at(-1)?.user };
        users.push(status);
      }
      return { users, nextCursor: null };
    },
  }),
];
