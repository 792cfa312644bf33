export const AUDIT_ACTIONS = [
  'program_saved',
  'program_deleted',
  'event_deleted',
  'tag_deleted',
  'key_created',
  'key_revoked',
  'subscriber_saved',
  'subscriber_removed',
  'user_hidden',
  'user_shown',
  'user_blocked',
  'user_unblocked',
  'user_merged',
  'user_erased',
  'tokens_revoked',
] as const;

/** What the audit list records. */
export type AuditAction = (typeof AUDIT_ACTIONS)[number];
