import type { Slot } from '../formats/slots.js';
import type { AuditAction } from '../rules/audit-action.js';
import { readAudit } from '../sql/audit.js';
import { readKeys } from '../sql/keys.js';
import { readUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { AuditPage } from './results.js';

function isAboutKey(action: AuditAction): boolean {
  return action === 'key_created' || action === 'key_revoked';
}

/** The cursor is the id of the previous page's last row. */
export async function auditPage({ reads }: Store, limit: number, cursor?: string | null): Promise<AuditPage> {
  const rows = await readAudit(reads, cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER, limit + 1);
  const slots = rows.flatMap(({ slot, intoSlot }) => [slot, intoSlot].filter((one) => one !== undefined));
  const users = await readUsers(reads, slots);
  const userAt = (slot: Slot | undefined): string | null => (slot === undefined ? null : (users.get(slot) ?? null));
  const keys = rows.some(({ action }) => isAboutKey(action)) ? await readKeys(reads, 'all') : [];
  const labels = new Map<string | undefined, string>(keys.map(({ id, label }) => [id, label]));
  return {
    entries: rows.slice(0, limit).map(({ atMs, actor = null, action, name, slot, intoSlot, reason }) => ({
      at: new Date(atMs).toISOString(),
      actor,
      action,
      subject: name ?? userAt(slot),
      ...(action === 'user_merged' && { into: userAt(intoSlot) }),
      ...(isAboutKey(action) && labels.get(name) && { label: labels.get(name) }),
      ...(reason !== undefined && { reason }),
    })),
    nextCursor: rows.length > limit ? String(rows[limit - 1]?.id) : null,
  };
}
