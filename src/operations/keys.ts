// The keys with which servers call the HTTP API.

import { z } from 'zod';
import { keyShape, newKeyShape, roleField } from '../access/results.js';
import { expecting, listOf, nameField } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';
import { actor, instant } from './fields.js';
import { type Given, operation } from './operation.js';

const aLabel = expecting(`one line of at most ${limits.labelCharacters} characters`);
const programs: z.ZodType<string[], readonly string[]> = listOf(nameField, 1, limits.programsPerKey);
/** Any value passes, because a message about a wrong one would show what may be a key. */
const secretText = z.custom<string>();

const keyOptions = {
  role: roleField,
  label: z
    .string(aLabel)
    .max(limits.labelCharacters, aLabel)
    .refine((label) => !/[\p{Cc}\p{Cs}]/u.test(label), aLabel)
    .optional(),
  /** The key then reaches no other program, and nothing that all programs share. */
  programs: programs.optional(),
  /** A Date, or ISO text with an offset. */
  expiresAt: instant.optional(),
  actor,
};
export interface KeyOptions extends Given<typeof keyOptions> {}

export const keys = {
  /** Oldest first, with those that were revoked. */
  list: operation({
    run: ({ keys }) => keys.list(),
    result: z.array(keyShape),
    http: {
      id: 'listKeys',
      method: 'GET',
      path: '/v1/keys',
      summary: 'Every API key',
      answers: { 200: 'Oldest first, with those that were revoked.' },
      access: { role: 'admin' },
    },
  }),

  create: operation({
    input: keyOptions,
    run: ({ keys }, { role, label = '', programs, expiresAt = null, actor }) =>
      keys.create({ role, label, programs: programs ? [...new Set(programs)] : null, expiresMs: expiresAt }, actor),
    result: newKeyShape,
    http: {
      id: 'createKey',
      method: 'POST',
      path: '/v1/keys',
      summary: 'Make an API key',
      answers: { 201: 'The only answer that holds the key.' },
      access: { role: 'admin' },
    },
  }),

  /** A new admin key, or null if a key was ever made. Of processes that race, one gets it. */
  createFirst: operation({ run: ({ keys }) => keys.createFirst() }),

  /** The key and its tokens stop working in this process at once, and in every other within about a second. */
  revoke: operation({
    input: { id: secretText, actor },
    positional: (id: string) => ({ id }),
    run: ({ keys }, { id, actor }) => keys.revoke(id, actor),
    http: {
      id: 'revokeKey',
      method: 'DELETE',
      path: '/v1/keys/{id}',
      summary: 'Revoke an API key',
      answers: { 204: 'It and its tokens stop working in every process within about a second.' },
      access: { role: 'admin' },
    },
  }),

  /** Null for a key that is unknown, revoked or expired. A valid key needs no SQL, so it also works while SQL is down. */
  verify: operation({
    input: { key: secretText },
    positional: (key: string) => ({ key }),
    run: ({ keys }, { key }) => keys.verify(key),
  }),
};

/** Calls that only the server makes. */
export const serverKeys = {
  endOf: operation({ input: { key: secretText }, run: ({ keys }, { key }) => keys.endOf(key) }),
};
