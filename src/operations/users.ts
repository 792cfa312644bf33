// Support and privacy requests. Each acts on one user in every program.

import { z } from 'zod';
import { expecting, flagField, lineField, oneOf, type UserId } from '../input/fields.js';
import { flag } from '../input/shapes.js';
import { AnswerSize } from '../plumbing/answer-size.js';
import { limits } from '../plumbing/limits.js';
import { exportUser } from '../users/export.js';
import type { FlagAction } from '../users/flags.js';
import { mergeResultShape, type UserState, userExportShape, userStateShape } from '../users/results.js';
import { eraseUser, flagUser, mergeUsers } from '../users/users.js';
import { actor, user } from './fields.js';
import { type Given, type Http, type Operation, operation } from './operation.js';

const PATH = '/v1/users/{user}';

const reason = lineField(limits.reasonBytes)
  .refine(
    (text) => Buffer.byteLength(text) <= limits.reasonBytes,
    expecting(`one line of at most ${limits.reasonBytes} bytes`, {
      code: 'reason_too_long',
      maxBytes: limits.reasonBytes,
    }),
  )
  .optional()
  .describe('Why. The audit list keeps it, until the user is erased.');

function flagOperation(
  action: FlagAction,
  http: Pick<Http, 'id' | 'method' | 'path' | 'summary'>,
): Operation<(user: UserId, options?: Given<{ actor: typeof actor; reason: typeof reason }>) => Promise<UserState>> {
  return operation({
    input: { user, actor, reason },
    positional: (user: UserId) => ({ user }),
    run: (engine, request) => flagUser(engine, action, request),
    result: userStateShape,
    http: {
      ...http,
      inQuery: true,
      answers: { 200: 'In every program. A blocked user is hidden too.' },
      access: { role: 'write' },
    },
  });
}

const mergeOptions = {
  balances: oneOf(['add', 'drop']).describe(
    "`add` brings the guest's balances, debts and keys along, less what both users were paid for. `drop` brings none.",
  ),
  dryRun: flagField.optional().describe('Gives the same answer, with pools unopened, and stores nothing.'),
  actor,
  reason,
};
export interface MergeOptions extends Given<typeof mergeOptions> {}

export const users = {
  /** Takes a user off every board. All else goes on. */
  hide: flagOperation('user_hidden', {
    id: 'hideUser',
    method: 'PUT',
    path: `${PATH}/hidden`,
    summary: 'Take a user off every board',
  }),
  show: flagOperation('user_shown', {
    id: 'showUser',
    method: 'DELETE',
    path: `${PATH}/hidden`,
    summary: 'Put a user back on the boards',
  }),
  /** Hides them, ends their tokens, and refuses their check-ins, progress, make-ups and spends. */
  block: flagOperation('user_blocked', {
    id: 'blockUser',
    method: 'PUT',
    path: `${PATH}/blocked`,
    summary: 'Hide a user, end their tokens, and refuse what they earn or spend',
  }),
  /** It leaves a `hide` in place. */
  unblock: flagOperation('user_unblocked', {
    id: 'unblockUser',
    method: 'DELETE',
    path: `${PATH}/blocked`,
    summary: 'Lift a block',
  }),

  /** Joins a guest to an account, all or nothing. The account ends with what their days earn together. */
  merge: operation({
    input: { from: user, into: user.meta({ example: 'mei' }), ...mergeOptions },
    positional: (from: UserId, into: UserId) => ({ from, into }),
    run: mergeUsers,
    result: mergeResultShape,
    http: {
      id: 'mergeUser',
      method: 'POST',
      path: `${PATH}/merge`,
      params: { user: 'from' },
      summary: 'Join this user, a guest, to an account',
      description: 'It is all or nothing, and safe to send again.',
      answers: { 200: '`merged` is false if the guest had nothing to bring.' },
      access: { role: 'write' },
    },
  }),

  export: operation({
    input: { user },
    positional: (user: UserId) => ({ user }),
    run: ({ store, reader }, { user }) => exportUser(store, reader, user),
  }),

  /**
   * Removes the user, and the guests who were merged into them, from everything for good. It ends their tokens and queued
   * check-ins, and a block stays. `erased` is false if the database did not know them.
   */
  erase: operation({
    input: { user, actor },
    positional: (user: UserId) => ({ user }),
    run: (engine, { user, actor }) => eraseUser(engine, user, actor),
    result: z.object({ erased: flag }),
    http: {
      id: 'eraseUser',
      method: 'DELETE',
      path: PATH,
      summary: 'Remove a user and their merged guests from everything, for good',
      answers: { 200: '`erased` is false if the user was unknown.' },
      access: { role: 'admin' },
    },
  }),
};

export const serverUsers = {
  /** A server must not spend its memory on one answer, so this export has a limit that the library's has not. */
  exportUser: operation({
    input: { user },
    run: ({ store, reader }, { user }) => exportUser(store, reader, user, new AnswerSize()),
    result: userExportShape,
    http: {
      method: 'GET',
      path: PATH,
      summary: "What is stored about a user, without what is the staff's",
      answers: { 200: 'Programs, events and tags.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),
};
