import { lockCounter, setCounters } from '../sql/counters.js';
import { writeSettings } from '../sql/settings.js';
import { tables } from '../sql/tables.js';
import { emptyTable } from '../sql/whole-tables.js';
import { newIdentity } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import type { DetachResult } from './api.js';

/** One transaction, so a copy is never half its own. Stored entries keep their ids. */
export function detach({ catalogs }: Store): Promise<DetachResult> {
  return catalogs.change(async (tx, { settings, subscribers }) => {
    await lockCounter(tx, 'tick');
    const identity = newIdentity();
    const original = { installation: settings.installation, atMs: Date.now() };
    writeSettings(tx, { ...identity, detachedFrom: [...(settings.detachedFrom ?? []), original] });
    emptyTable(tx, tables.subscribers);
    emptyTable(tx, tables.deliveries);
    // No Redis has followed the copy, so none may be trusted.
    setCounters(tx, { generation: 0 });
    return { installation: identity.installation, subscribers: subscribers.map(({ name }) => name) };
  });
}
