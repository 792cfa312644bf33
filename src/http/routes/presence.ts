import { z } from 'zod';
import { demandKeyFor } from '../../access/permissions.js';
import { expecting, strict, userField, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { route } from '../route.js';
import { instant, text, whole } from '../shapes.js';

const device = userField.transform(String).optional().describe("Tells a user's devices apart.");
const bound = z
  .string(expecting('a day or an instant, as 2026-03-04 or 2026-03-04T08:00:00Z'))
  .describe("An instant with an offset, or a day in the database's zone.");
const range = strict({ from: bound, to: bound });
const minute = z.object({ at: instant, users: whole });

export const presenceRoutes = [
  route({
    id: 'listRooms',
    share: 'query',
    method: 'GET',
    path: '/v1/presence',
    summary: 'The rooms that anyone is in',
    access: { role: 'read' },
    answers: { 200: ['Fullest first.', z.array(z.object({ room: text, users: whole }))] },
    handle: ({ daybit }) => daybit.rooms(),
  }),
  route({
    id: 'countRoom',
    method: 'GET',
    path: '/v1/presence/{room}',
    summary: 'How many users are in a room',
    access: { role: 'read', can: ['heartbeat'] },
    answers: { 200: ['The count now.', z.object({ count: whole })] },
    handle: async ({ daybit, params }) => ({ count: await daybit.presence(params.room).count() }),
  }),
  route({
    id: 'roomHistory',
    share: 'query',
    method: 'GET',
    path: '/v1/presence/{room}/history',
    summary: "A room's count by the minute",
    access: { role: 'read' },
    query: range,
    answers: { 200: ['The minutes in which anyone was online, oldest first.', z.array(minute)] },
    handle: ({ daybit, params, query }) => daybit.presence(params.room).history(query),
  }),
  route({
    id: 'roomPeak',
    share: 'query',
    method: 'GET',
    path: '/v1/presence/{room}/peak',
    summary: "A room's fullest minute",
    access: { role: 'read' },
    query: range,
    answers: { 200: ['Null if nobody was online.', minute.nullable()] },
    handle: ({ daybit, params, query }) => daybit.presence(params.room).peak(query),
  }),
  route({
    id: 'isOnline',
    method: 'GET',
    path: '/v1/presence/{room}/users/{user}',
    summary: 'Whether a user is in a room',
    access: { role: 'read', can: ['read', 'heartbeat'] },
    answers: { 200: ['True if any of their devices is.', z.object({ online: z.boolean() })] },
    handle: async ({ daybit, params }) => ({ online: await daybit.presence(params.room).isOnline(params.user) }),
  }),
  route({
    id: 'heartbeat',
    method: 'PUT',
    path: '/v1/presence/{room}/users/{user}',
    summary: 'Send a heartbeat',
    access: { role: 'write', can: ['heartbeat'] },
    body: strict({
      device,
      timeoutSeconds: wholeNumber(1, limits.presenceTimeoutSeconds)
        .optional()
        .describe('How long it keeps the user online. Default 90. A user token cannot give it.'),
    }),
    answers: { 204: ['The user is online.'] },
    handle({ daybit, caller, params, body: { device, timeoutSeconds } }) {
      demandKeyFor('timeoutSeconds', timeoutSeconds, caller);
      return daybit.presence(params.room, { timeoutSeconds }).heartbeat(params.user, { device });
    },
  }),
  route({
    id: 'leave',
    method: 'DELETE',
    path: '/v1/presence/{room}/users/{user}',
    summary: 'Leave a room',
    description: "Without `device`, all of the user's devices leave.",
    access: { role: 'write', can: ['heartbeat'] },
    query: strict({ device }),
    answers: { 204: ['The user or the device has left.'] },
    handle: ({ daybit, params, query }) => daybit.presence(params.room).leave(params.user, query),
  }),
];
