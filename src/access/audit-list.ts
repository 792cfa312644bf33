import { z } from 'zod';
import type { Slot } from '../formats/slots.js';
import { expecting, parse, strict, wholeNumber } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';
import { readAudit } from '../sql/audit.js';
import { readUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { AuditPage } from './api.js';

const aCursor = expecting("a page's nextCursor");
const auditOptions = strict({
  limit: wholeNumber(1, limits.pageSize).optional(),
  cursor: z
    .string(aCursor)
    .regex(/^\d{1,15}$/, aCursor)
    .nullish(),
});

export async function auditPage({ reads }: Store, options: unknown = {}): Promise<AuditPage> {
  const { limit = 100, cursor } = parse(auditOptions, options, 'options');
  const rows = await readAudit(reads, cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER, limit + 1);
  const users = await readUsers(
    reads,
    rows.flatMap(({ slot, intoSlot }) => [slot, intoSlot].filter((one) => one !== undefined)),
  );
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
