// What only a server knows about credentials: which one a request came with.

import { z } from 'zod';
import { claimsShape, keyShape } from '../../access/results.js';
import { tokens } from '../../operations/tokens.js';
import { ADMIN } from '../guard.js';
import { routesOf } from '../operation-route.js';
import { route } from '../route.js';

const callerShape = z.union([
  keyShape.omit({ createdAt: true, revokedAt: true }).extend({ kind: z.literal('key') }),
  z.object({ kind: z.literal('token'), ...claimsShape.shape }),
]);

export const credentialRoutes = [
  route({
    id: 'me',
    method: 'GET',
    path: '/v1/me',
    summary: 'What the credential is and may do',
    access: { role: 'read', can: 'any' },
    answers: { 200: ['A key with its role, or a token with its user and abilities.', callerShape] },
    handle: ({ caller }) => caller,
  }),
  ...routesOf(tokens, {
    issue: {
      respond({ services: { adminKey }, caller }, input, run) {
        input.issuer = adminKey && caller === ADMIN ? { adminKey } : caller;
        return run();
      },
    },
  }),
];
