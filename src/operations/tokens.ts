// Short-lived tokens with which one user's browser or app calls the HTTP API.

import { z } from 'zod';
import { demandProgram } from '../access/permissions.js';
import { type Ability, abilityField } from '../access/results.js';
import type { Issuer, Verifier } from '../access/tokens.js';
import { expecting, nameField, type UserId, wholeNumber } from '../input/fields.js';
import { instantText, text } from '../input/shapes.js';
import { limits } from '../plumbing/limits.js';
import { actor, user } from './fields.js';
import { type Given, operation } from './operation.js';

const someAbilities = expecting(`a list of one or more of ${abilityField.options.join(', ')}`);
const can: z.ZodType<Ability[], readonly Ability[]> = z.array(abilityField, someAbilities).min(1, someAbilities);
const someNames = expecting(`a list of at most ${limits.namesPerToken} names`);
const names: z.ZodType<string[], readonly string[]> = z
  .array(nameField, someNames)
  .max(limits.namesPerToken, someNames);

const tokenOptions = {
  user,
  /** There is no default. */
  can,
  /** Where the abilities hold: `heartbeat` in these rooms, the others in these programs. */
  programs: names.optional(),
  rooms: names.optional(),
  /** Default 900, at most 86,400. */
  ttlSeconds: wholeNumber(1, limits.tokenSeconds).optional(),
};
export interface TokenOptions extends Given<typeof tokenOptions> {}

export const tokens = {
  issue: operation({
    // Only the server supplies this: see http/routes/credentials.ts.
    scope: { issuer: z.custom<Issuer>().optional() },
    input: tokenOptions,
    run: ({ tokens }, { user, can, programs = [], rooms = [], ttlSeconds = 900, issuer }) =>
      tokens.issue(user, { can: [...new Set(can)], programs, rooms }, ttlSeconds, issuer),
    result: z.object({ token: text, expiresAt: instantText }),
    http: {
      id: 'issueToken',
      method: 'POST',
      path: '/v1/tokens',
      summary: "Get a token for one user's browser or app",
      description: '`heartbeat` needs `rooms`, and the other abilities `programs`. `ttlSeconds` is 900 by default.',
      answers: { 201: 'It works until it, or the key that asked for it, expires or is revoked.' },
      access: { role: 'write', checksPrograms: true },
      authorize(caller, { programs = [], rooms = [] }) {
        for (const program of programs) demandProgram(caller, program);
        if (rooms.length > 0) demandProgram(caller, undefined);
      },
      fields: { issuer: null },
    },
  }),

  /** Rejects with `unauthorized` unless this database issued the token and neither it nor its key has ended. */
  verify: operation({
    // Only the server supplies this: see http/guard.ts.
    scope: { server: z.custom<Verifier>().optional() },
    input: { token: z.custom<string>() },
    positional: (token: string) => ({ token }),
    run: ({ tokens }, { token, server }) => tokens.verify(token, server),
  }),

  /** Ends the tokens issued to a user so far: in this process at once, and in every other within 10 seconds. */
  revoke: operation({
    input: { user, actor },
    positional: (user: UserId) => ({ user }),
    run: ({ tokens }, { user, actor }) => tokens.revoke(user, actor),
    http: {
      id: 'revokeTokens',
      method: 'DELETE',
      path: '/v1/users/{user}/tokens',
      summary: 'End the tokens issued to a user so far',
      answers: { 204: 'They stop working in every process within 10 seconds.' },
      access: { role: 'write' },
    },
  }),
};
