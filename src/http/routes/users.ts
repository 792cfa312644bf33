import { z } from 'zod';
import { route } from '../route.js';
import { userExport } from '../shapes.js';

export const userRoutes = [
  route({
    id: 'exportUser',
    share: 'query',
    method: 'GET',
    path: '/v1/users/{user}',
    summary: 'All that is stored about a user',
    access: { role: 'read' },
    answers: { 200: ['Programs, events and tags.', userExport] },
    handle: ({ daybit, params }) => daybit.users.export(params.user),
  }),
  route({
    id: 'eraseUser',
    method: 'DELETE',
    path: '/v1/users/{user}',
    summary: 'Remove a user from everything, for good',
    access: { role: 'admin' },
    answers: { 200: ['`erased` is false if the user was unknown.', z.object({ erased: z.boolean() })] },
    handle: ({ daybit, params }) => daybit.users.erase(params.user),
  }),
];
