// What a new key or token may be asked to hold.

import { z } from 'zod';
import {
  actorField,
  expecting,
  instantField,
  listOf,
  nameField,
  oneOf,
  strict,
  userField,
  wholeNumber,
} from '../input/fields.js';
import { limits } from '../plumbing/limits.js';

export const roleField = oneOf(['admin', 'write', 'read']);
export const abilityField = oneOf([
  'read',
  'check_in',
  'progress',
  'set_goal',
  'make_up',
  'time_zone',
  'heartbeat',
  'leaderboard',
]);

const aLabel = expecting(`one line of at most ${limits.labelCharacters} characters`);

export const keyFields = {
  role: roleField,
  label: z
    .string(aLabel)
    .max(limits.labelCharacters, aLabel)
    .refine((label) => !/[\p{Cc}\p{Cs}]/u.test(label), aLabel)
    .optional(),
  programs: listOf(nameField, 1, limits.programsPerKey).optional(),
};
export const keyOptions = strict({ ...keyFields, expiresAt: instantField.optional(), actor: actorField.optional() });

const someAbilities = expecting(`a list of one or more of ${abilityField.options.join(', ')}`);
const someNames = expecting(`a list of at most ${limits.namesPerToken} names`);
const names = z.array(nameField, someNames).max(limits.namesPerToken, someNames).optional();

export const tokenOptions = strict({
  // JSON has no bigint, but the library takes one.
  user: z.preprocess((id) => (typeof id === 'bigint' ? String(id) : id), userField),
  can: z.array(abilityField, someAbilities).min(1, someAbilities),
  programs: names,
  rooms: names,
  ttlSeconds: wholeNumber(1, limits.tokenSeconds).optional(),
}).superRefine(({ can, programs = [], rooms = [] }, context) => {
  for (const ability of can) {
    // `read` also shows whether the user is online, so a room alone is enough for it.
    if (ability === 'read' && rooms.length > 0) continue;
    const [field, given] = ability === 'heartbeat' ? ['rooms', rooms] : ['programs', programs];
    const message = `is missing or empty. Name the ${field} in which the token can ${ability}.`;
    if (given.length === 0) context.addIssue({ code: 'custom', path: [field], message });
  }
});
