// The event `erase`. Its delivery is the last place that holds the user's id, so it is not kept once it is given up.
import { randomBytes } from 'node:crypto';
import type { Slot } from '../formats/slots.js';
import type { Changes } from '../store/changes.js';
import type { EraseEvent } from './api.js';

const ID_MARK = '_erase_';

/** `changes` are those of the user's partition. The deliveries are written with them, after the user's own are deleted. */
export function announceErasure(changes: Changes, user: string, slot: Slot, nowMs: number): void {
  const { settings, subscribers } = changes.catalog;
  // Random, because the id shows in logs, where it must say nothing of the user.
  const id = `${settings.installation}${ID_MARK}${randomBytes(12).toString('hex')}`;
  const event: EraseEvent = { id, type: 'erase', timestamp: new Date(nowMs).toISOString(), data: { user } };
  for (const { name, types } of subscribers)
    if (types?.includes('erase') ?? true)
      changes.deliveries.push({ subscriber: name, entryId: id, slot, body: JSON.stringify(event) });
}

export function isErasure(eventId: string): boolean {
  return eventId.includes(ID_MARK);
}
