import { z } from 'zod';
import { strict, type UserId } from '../../input/fields.js';
import { uncheckedListOf } from '../../operations/fields.js';
import { limits } from '../../plumbing/limits.js';
import { asActor } from '../actors.js';
import { deleteQuery } from '../requests.js';
import { type Answer, route } from '../route.js';
import { text, whole } from '../shapes.js';

const users = strict({ users: uncheckedListOf<UserId>('UserId', limits.usersPerCall) });
const added: Answer = ['How many did not have the tag.', z.object({ added: whole })];
const removed: Answer = ['How many had the tag.', z.object({ removed: whole })];

export const tagRoutes = [
  route({
    id: 'listTags',
    method: 'GET',
    path: '/v1/tags',
    summary: 'Every tag',
    access: { role: 'read' },
    answers: { 200: ['By name.', z.array(text)] },
    handle: ({ daybit }) => daybit.tags.list(),
  }),
  route({
    id: 'deleteTag',
    method: 'DELETE',
    path: '/v1/tags/{tag}',
    summary: 'Take a tag from everyone, and remove it',
    access: { role: 'admin' },
    query: deleteQuery,
    answers: { 204: ['Removed.'] },
    handle: ({ daybit, caller, params, query }) => daybit.tags.delete(params.tag, asActor(caller, query)),
  }),
  route({
    id: 'tagUsers',
    share: 'batch',
    method: 'POST',
    path: '/v1/tags/{tag}/add',
    summary: 'Give users a tag',
    access: { role: 'write' },
    body: users,
    bodyBytes: limits.listBodyBytes,
    answers: { 200: added },
    handle: ({ daybit, params, body }) => daybit.tags.add(params.tag, body.users),
  }),
  route({
    id: 'untagUsers',
    share: 'batch',
    method: 'POST',
    path: '/v1/tags/{tag}/remove',
    summary: 'Take a tag from users',
    access: { role: 'write' },
    body: users,
    bodyBytes: limits.listBodyBytes,
    answers: { 200: removed },
    handle: ({ daybit, params, body }) => daybit.tags.remove(params.tag, body.users),
  }),
  route({
    id: 'tagUser',
    method: 'PUT',
    path: '/v1/tags/{tag}/users/{user}',
    summary: 'Give one user a tag',
    access: { role: 'write' },
    answers: { 200: added },
    handle: ({ daybit, params }) => daybit.tags.add(params.tag, [params.user]),
  }),
  route({
    id: 'untagUser',
    method: 'DELETE',
    path: '/v1/tags/{tag}/users/{user}',
    summary: 'Take a tag from one user',
    access: { role: 'write' },
    answers: { 200: removed },
    handle: ({ daybit, params }) => daybit.tags.remove(params.tag, [params.user]),
  }),
  route({
    id: 'userTags',
    share: 'query',
    method: 'GET',
    path: '/v1/users/{user}/tags',
    summary: "A user's tags",
    access: { role: 'read' },
    answers: { 200: ['By name.', z.array(text)] },
    handle: ({ daybit, params }) => daybit.tags.of(params.user),
  }),
];
