// Tags: sets of users that the caller keeps.

import { z } from 'zod';
import { setTag, tagsOf } from '../analytics/tags.js';
import { nameField, type UserId } from '../input/fields.js';
import { text, whole } from '../input/shapes.js';
import { deleteNamed } from '../maintenance/deleting.js';
import { limits } from '../plumbing/limits.js';
import { actor, confirm, user, users } from './fields.js';
import { operation } from './operation.js';

const PATH = '/v1/tags/{tag}';
const tagAndUsers = { tag: nameField, users: users(limits.usersPerCall) };
const adding = { answers: { 200: 'How many did not have the tag.' }, access: { role: 'write' } } as const;
const removing = { answers: { 200: 'How many had the tag.' }, access: { role: 'write' } } as const;
const inBulk = { method: 'POST', share: 'batch', bodyBytes: limits.listBodyBytes } as const;
const forOneUser = {
  path: `${PATH}/users/{user}`,
  params: { user: 'users' },
  fields: { users: user.transform((id) => [id]) },
};

export const tags = {
  /** By name, with those that nobody has. */
  list: operation({
    run: async ({ store }) => [...(await store.catalogs.latest()).tags.keys()],
    result: z.array(text),
    http: {
      id: 'listTags',
      method: 'GET',
      path: '/v1/tags',
      summary: 'Every tag',
      answers: { 200: 'By name.' },
      access: { role: 'read' },
    },
  }),

  /** Takes the tag from everyone, and removes it. */
  delete: operation({
    input: { tag: nameField, confirm, actor },
    positional: (tag: string) => ({ tag }),
    run: ({ store, sweeps }, { tag, ...options }) => deleteNamed(store, sweeps, 'tag', tag, options),
    http: {
      id: 'deleteTag',
      method: 'DELETE',
      path: PATH,
      summary: 'Take a tag from everyone, and remove it',
      answers: { 204: 'Removed.' },
      access: { role: 'admin' },
    },
  }),

  /** Creates the tag on its first use. Reports show the change once it resolves. */
  add: operation({
    input: tagAndUsers,
    positional: (tag: string, users: readonly UserId[]) => ({ tag, users }),
    run: async ({ store }, { tag, users }) => ({ added: await setTag(store, tag, users, true) }),
    result: z.object({ added: whole }),
    http: [
      { ...adding, ...inBulk, id: 'tagUsers', path: `${PATH}/add`, summary: 'Give users a tag' },
      { ...adding, ...forOneUser, id: 'tagUser', method: 'PUT', summary: 'Give one user a tag' },
    ],
  }),

  remove: operation({
    input: tagAndUsers,
    positional: (tag: string, users: readonly UserId[]) => ({ tag, users }),
    run: async ({ store }, { tag, users }) => ({ removed: await setTag(store, tag, users, false) }),
    result: z.object({ removed: whole }),
    http: [
      { ...removing, ...inBulk, id: 'untagUsers', path: `${PATH}/remove`, summary: 'Take a tag from users' },
      { ...removing, ...forOneUser, id: 'untagUser', method: 'DELETE', summary: 'Take a tag from one user' },
    ],
  }),

  /** A user's tags, by name. */
  of: operation({
    input: { user },
    positional: (user: UserId) => ({ user }),
    run: ({ store }, { user }) => tagsOf(store, user),
    result: z.array(text),
    http: {
      id: 'userTags',
      method: 'GET',
      path: '/v1/users/{user}/tags',
      summary: "A user's tags",
      answers: { 200: 'By name.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),
};
