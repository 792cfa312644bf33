import { z } from 'zod';
import { keyOptions, tokenOptions } from '../../access/options.js';
import { route } from '../route.js';
import * as shapes from '../shapes.js';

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
    access: { role: 'write' },
    body: tokenOptions,
    answers: { 201: ['It works until it expires.', z.object({ token: shapes.text, expiresAt: shapes.instant })] },
    handle: ({ daybit, body }) => daybit.tokens.issue(body),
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
    body: keyOptions,
    answers: { 201: ['The only answer that holds the key.', shapes.key.extend({ key: shapes.text })] },
    handle: ({ daybit, body }) => daybit.keys.create(body),
  }),
  route({
    id: 'revokeKey',
    method: 'DELETE',
    path: '/v1/keys/{id}',
    summary: 'Revoke an API key',
    access: { role: 'admin' },
    answers: { 204: ['It stops working in every process within about a second.'] },
    handle: ({ daybit, params }) => daybit.keys.revoke(params.id),
  }),
];
