// The shapes in which Daybit answers about keys, tokens and the audit list.

import { z } from 'zod';
import { oneOf } from '../input/fields.js';
import { instantText, nextCursor, object, text } from '../input/shapes.js';
import { AUDIT_ACTIONS } from '../rules/audit-action.js';

export const roleField = oneOf(['admin', 'write', 'read']);
/** `read` changes nothing, `write` acts for users, and `admin` also manages programs, keys, webhooks and erasure. */
export type Role = z.infer<typeof roleField>;

export const abilityField = oneOf([
  'read',
  'check_in',
  'progress',
  'set_goal',
  'make_up',
  'buy',
  'time_zone',
  'heartbeat',
  'leaderboard',
]);
/** `read` is the user's own data and the program's rules. `leaderboard` shows other users' ids. */
export type Ability = z.infer<typeof abilityField>;

export const keyShape = object({
  /** Names the key in lists and logs. It is no secret. */
  id: text,
  role: roleField,
  label: text,
  createdAt: instantText,
  /** The programs that it reaches, or null for all. It loses one that is deleted. */
  programs: z.array(text).nullable().describe('Null for every program.'),
  expiresAt: instantText.nullable(),
  revokedAt: instantText.nullable(),
});
export interface ApiKey extends z.infer<typeof keyShape> {}

export const newKeyShape = keyShape.omit({ revokedAt: true }).extend({
  /** Given this once. Only its hash is stored. */
  key: text,
});
export interface NewApiKey extends z.infer<typeof newKeyShape> {}

export const claimsShape = object({
  id: text,
  user: text,
  can: z.array(abilityField),
  programs: z.array(text),
  rooms: z.array(text),
  expiresAt: instantText,
});
export interface TokenClaims extends z.infer<typeof claimsShape> {}

const auditEntryShape = object({
  at: instantText,
  actor: text.nullable(),
  action: z.enum(AUDIT_ACTIONS),
  /** A name, a key's id or a user's. Null for a user who has been erased, or was never seen. */
  subject: text.nullable().describe('Null for a user who has been erased, or was never seen.'),
  into: text.nullable().optional().describe('Of a merge: the account that the subject joined.'),
  label: text.optional().describe('Of a key that has one.'),
  reason: text.optional().describe('Of a hide, a block or a merge, or of lifting one, if it was given one.'),
});
/** A change that no ledger holds. */
export interface AuditEntry extends z.infer<typeof auditEntryShape> {}

export const auditPageShape = object({ entries: z.array(auditEntryShape), nextCursor });
/** Newest first. */
export interface AuditPage extends z.infer<typeof auditPageShape> {}
