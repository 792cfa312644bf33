import { z } from 'zod';
import { demandProgram, reaches } from '../../access/permissions.js';
import type { Daybit } from '../../api.js';
import { dayField, instantTextField, strict, type UserId, userField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { asActor } from '../actors.js';
import { batchOf, type ItemResult } from '../batches.js';
import { deleteQuery } from '../requests.js';
import { type Call, route } from '../route.js';
import { text, whole } from '../shapes.js';

const at = instantTextField.optional().describe('When it happened. Default: now.');
const tracked = z.object({ first: z.boolean().describe('True for one call per event, user and day.') });

async function track(daybit: Daybit, event: string, user: UserId, options: { at?: string }): Promise<ItemResult> {
  const result = await daybit.track(event, user, options);
  return { status: result.first ? 201 : 200, result };
}

export const eventRoutes = [
  route({
    id: 'track',
    method: 'POST',
    path: '/v1/events/{event}/users/{user}',
    summary: 'Record that a user did something',
    description: "An event's first use creates it.",
    access: { role: 'write' },
    body: strict({ at }),
    answers: { 200: ['The user had done it that day.', tracked], 201: ["The day's first.", tracked] },
    async handle({ daybit, params, body, reply }) {
      const { status, result } = await track(daybit, params.event, params.user, body);
      reply.code(status);
      return result;
    },
  }),
  route({
    id: 'trackBatch',
    method: 'POST',
    path: '/v1/events/{event}',
    summary: `Record an event for up to ${limits.batchItems} users`,
    access: { role: 'write' },
    ...batchOf('EventItem', strict({ user: userField, at }), tracked, ({ user, at }, call: Call<{ event: string }>) =>
      track(call.daybit, call.params.event, user, { at }),
    ),
  }),
  route({
    id: 'deleteEvent',
    method: 'DELETE',
    path: '/v1/events/{event}',
    summary: 'Remove an event with all its days, for good',
    access: { role: 'admin' },
    query: deleteQuery,
    answers: { 204: ['Its next use creates it anew.'] },
    handle: ({ daybit, caller, params, query }) => daybit.deleteEvent(params.event, asActor(caller, query)),
  }),
  route({
    id: 'listSources',
    method: 'GET',
    path: '/v1/sources',
    summary: 'Every program and event',
    access: { role: 'read', checksPrograms: true },
    answers: {
      200: [
        'By name.',
        z.array(z.object({ name: text, kind: z.enum(['program', 'event']), timeZone: text, today: dayField })),
      ],
    },
    handle: async ({ daybit, caller }) => (await daybit.sources()).filter(({ name }) => reaches(caller, name)),
  }),
  route({
    id: 'today',
    method: 'GET',
    path: '/v1/sources/{source}/today',
    summary: 'How many users are active today',
    access: { role: 'read', checksPrograms: true },
    answers: { 200: ["Today in the source's zone.", z.object({ day: dayField, users: whole })] },
    handle({ daybit, caller, params }) {
      demandProgram(caller, params.source);
      return daybit.analytics.today(params.source);
    },
  }),
];
