import { z } from 'zod';
import { flagField, oneOf, strict, userField } from '../../input/fields.js';
import type { MergeResult, UserState } from '../../users/api.js';
import { actor, actorQuery, asActor } from '../actors.js';
import { type Route, route } from '../route.js';
import { change, status, userExport } from '../shapes.js';

const state = z.object({ hidden: z.boolean(), blocked: z.boolean() }) satisfies z.ZodType<UserState>;
const mergedProgram = status
  .pick({ totalDays: true, streak: true, balances: true, overpaid: true })
  .extend({ program: z.string(), changes: z.array(change) });
const mergeResult = state.extend({
  merged: z.boolean(),
  programs: z.array(mergedProgram),
}) satisfies z.ZodType<MergeResult>;

function flagRoute(
  call: 'hide' | 'show' | 'block' | 'unblock',
  method: 'PUT' | 'DELETE',
  flag: 'hidden' | 'blocked',
  summary: string,
): Route {
  return route({
    id: `${call}User`,
    method,
    path: `/v1/users/{user}/${flag}` as const,
    summary,
    access: { role: 'write' },
    query: actorQuery,
    answers: { 200: ['In every program. A blocked user is hidden too.', state] },
    handle: ({ daybit, caller, params, query }) => daybit.users[call](params.user, asActor(caller, query)),
  });
}

export const userRoutes = [
  flagRoute('hide', 'PUT', 'hidden', 'Take a user off every board'),
  flagRoute('show', 'DELETE', 'hidden', 'Put a user back on the boards'),
  flagRoute('block', 'PUT', 'blocked', 'Hide a user, end their tokens, and refuse what they earn or spend'),
  flagRoute('unblock', 'DELETE', 'blocked', 'Lift a block'),
  route({
    id: 'mergeUser',
    method: 'POST',
    path: '/v1/users/{user}/merge',
    summary: 'Join this user, a guest, to an account',
    description: 'It is all or nothing, and safe to send again.',
    access: { role: 'write' },
    body: strict({
      into: userField.meta({ example: 'mei' }),
      balances: oneOf(['add', 'drop']).describe('`add` brings the balances along, less what both users were paid for.'),
      dryRun: flagField.optional().describe('Gives the same answer, and stores nothing.'),
      actor,
    }),
    answers: { 200: ['`merged` is false if the guest had nothing to bring.', mergeResult] },
    handle: ({ daybit, caller, params, body: { into, ...options } }) =>
      daybit.users.merge(params.user, into, asActor(caller, options)),
  }),
  route({
    id: 'exportUser',
    share: 'query',
    method: 'GET',
    path: '/v1/users/{user}',
    summary: "What is stored about a user, without what is the staff's",
    access: { role: 'read' },
    answers: { 200: ['Programs, events and tags.', userExport] },
    handle: ({ daybit, params }) => daybit.users.exportAsAnswer(params.user),
  }),
  route({
    id: 'eraseUser',
    method: 'DELETE',
    path: '/v1/users/{user}',
    summary: 'Remove a user and their merged guests from everything, for good',
    access: { role: 'admin' },
    query: actorQuery,
    answers: { 200: ['`erased` is false if the user was unknown.', z.object({ erased: z.boolean() })] },
    handle: ({ daybit, caller, params, query }) => daybit.users.erase(params.user, asActor(caller, query)),
  }),
];
