import type { Slot } from '../formats/slots.js';
import { readAudit } from '../sql/audit.js';
import { readUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { AuditPage } from './results.js';

/** The cursor is the id of the previous page's last row. */
export async function auditPage({ reads }: Store, limit: number, cursor?: string | null): Promise<AuditPage> {
  const rows = await readAudit(reads, cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER, limit + 1);
  const slots = rows.flatMap(({ slot, intoSlot }) => [slot, intoSlot].filter((one) => one !== undefined));
  const users = await readUsers(reads, slots);
  const userAt = (slot: Slot | undefined): string | null => (slot === undefined ? null : (users.get(slot) ?? null));
  return {
    entries: rows.slice(0, limit).map(({ atMs, actor = null, action, name, slot, intoSlot }) => ({
      at: new Date(atMs).toISOString(),
      actor,
      action,
      subject: name ?? userAt(slot),
      ...(action === 'user_merged' && { into: userAt(intoSlot) }),
    })),
    nextCursor: rows.length > limit ? String(rows[limit - 1]?.id) : null,
  };
}
