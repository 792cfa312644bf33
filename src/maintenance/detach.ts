import { invalid } from '../plumbing/errors.js';
import { insertAudit } from '../sql/audit.js';
import { distrustRedis } from '../sql/counters.js';
import { revokeKey } from '../sql/keys.js';
import { writeSettings } from '../sql/settings.js';
import { tables } from '../sql/tables.js';
import { emptyTable } from '../sql/whole-tables.js';
import { newIdentity } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import type { DetachResult } from './results.js';

/** It is one transaction, so a copy is never partly detached. Stored entries keep their ids. */
export function detach({ catalogs, location, nowMs }: Store): Promise<DetachResult> {
  return catalogs.change(async (tx, { settings, subscribers, keys }) => {
    const sentHere = subscribers.filter(({ sentFrom }) => sentFrom === location).map(({ name }) => name);
    if (sentHere.length > 0)
      throw invalid(
        `The events of ${sentHere.join(', ')} are sent from ${location}, so this is the original. Nothing was changed. Run detach on the copy. If this is the copy, remove those subscribers first.`,
      );
    // Whatever Redis holds was written for the original.
    await distrustRedis(tx);
    const identity = newIdentity();
    const original = { installation: settings.installation, atMs: Date.now() };
    writeSettings(tx, { ...identity, detachedFrom: [...(settings.detachedFrom ?? []), original] });
    emptyTable(tx, tables.subscribers);
    emptyTable(tx, tables.deliveries);
    const keyIds = [...keys.values()].map(({ id }) => id);
    for (const id of keyIds) {
      revokeKey(tx, id, nowMs());
      insertAudit(tx, { atMs: nowMs(), actor: undefined, action: 'key_revoked', name: id });
    }
    return { installation: identity.installation, subscribers: subscribers.map(({ name }) => name), keys: keyIds };
  });
}
