import { z } from 'zod';
import type { AuditPage } from '../../access/api.js';
import { keyFields, tokenOptions } from '../../access/options.js';
import { demandProgram } from '../../access/permissions.js';
import { instantTextField, strict } from '../../input/fields.js';
import { AUDIT_ACTIONS } from '../../rules/audit-action.js';
import { actor, actorQuery, asActor } from '../actors.js';
import { ADMIN } from '../guard.js';
import { cursor, pageLimit } from '../requests.js';
import { route } from '../route.js';
import * as shapes from '../shapes.js';

const auditPage = z.object({
  entries: z.array(
    z.object({
      at: shapes.instant,
      actor: shapes.text.nullable(),
      action: z.enum(AUDIT_ACTIONS),
      subject: shapes.text.nullable().describe('Null for a user who has been erased, or was never seen.'),
      into: shapes.text.nullable().optional().describe('Of a merge: the account that the subject joined.'),
    }),
  ),
  nextCursor: shapes.nextCursor,
}) satisfies z.ZodType<AuditPage>;

export const credentialRoutes = [
  route({
    id: 'me',
    method: 'GET',
    path: '/v1/me',
    summary: 'What the credential is and may do',
    access: { role: 'read', can: 'any' },
    answers: { 200: ['A key with its role, or a token with its user and abilities.', shapes.caller] },
    handle: ({ caller }) => caller,
  }),
  route({
    id: 'issueToken',
    method: 'POST',
    path: '/v1/tokens',
    summary: "Get a token for one user's browser or app",
    description: '`heartbeat` needs `rooms`, and the other abilities `programs`. `ttlSeconds` is 900 by default.',
    access: { role: 'write', checksPrograms: true },
    body: tokenOptions,
    answers: {
      201: [
        'It works until it, or the key that asked for it, expires or is revoked.',
        z.object({ token: shapes.text, expiresAt: shapes.instant }),
      ],
    },
    handle({ daybit, services: { adminKey }, caller, body }) {
      for (const program of body.programs ?? []) demandProgram(caller, program);
      if (body.rooms?.length) demandProgram(caller, undefined);
      return daybit.tokens.issueFor(adminKey && caller === ADMIN ? { adminKey } : caller, body);
    },
  }),
  route({
    id: 'revokeTokens',
    method: 'DELETE',
    path: '/v1/users/{user}/tokens',
    summary: 'End the tokens issued to a user so far',
    access: { role: 'write' },
    query: actorQuery,
    answers: { 204: ['They stop working in every process within 10 seconds.'] },
    handle: ({ daybit, caller, params, query }) => daybit.tokens.revoke(params.user, asActor(caller, query)),
  }),
  route({
    id: 'listKeys',
    method: 'GET',
    path: '/v1/keys',
    summary: 'Every API key',
    access: { role: 'admin' },
    answers: {
      200: [
        'Oldest first, with those that were revoked.',
        z.array(shapes.key.extend({ revokedAt: shapes.instant.nullable() })),
      ],
    },
    handle: ({ daybit }) => daybit.keys.list(),
  }),
  route({
    id: 'createKey',
    method: 'POST',
    path: '/v1/keys',
    summary: 'Make an API key',
    access: { role: 'admin' },
    body: strict({ ...keyFields, expiresAt: instantTextField.optional(), actor }),
    answers: { 201: ['The only answer that holds the key.', shapes.key.extend({ key: shapes.text })] },
    handle: ({ daybit, caller, body }) => daybit.keys.create(asActor(caller, body)),
  }),
  route({
    id: 'revokeKey',
    method: 'DELETE',
    path: '/v1/keys/{id}',
    summary: 'Revoke an API key',
    access: { role: 'admin' },
    query: actorQuery,
    answers: { 204: ['It and its tokens stop working in every process within about a second.'] },
    handle: ({ daybit, caller, params, query }) => daybit.keys.revoke(params.id, asActor(caller, query)),
  }),
  route({
    id: 'audit',
    share: 'query',
    method: 'GET',
    path: '/v1/audit',
    summary: 'The changes that no ledger holds',
    access: { role: 'admin' },
    query: strict({ limit: pageLimit.describe('Default 100.'), cursor }),
    answers: { 200: ['A page, newest first.', auditPage] },
    handle: ({ daybit, query }) => daybit.audit(query),
  }),
];
