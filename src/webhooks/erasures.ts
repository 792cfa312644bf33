// The event `erase`. Its delivery is the last place that holds the user's id, so it is not kept once it is given up.
import { randomBytes } from 'node:crypto';
import type { Slot } from '../formats/slots.js';
import type { Transaction } from '../sql/database.js';
import { deleteDeliveries } from '../sql/deliveries.js';
import type { Changes } from '../store/changes.js';
import type { Store } from '../store/store.js';
import type { EraseEvent } from './results.js';

const ID_MARK = '_erase_';

/** `changes` are those of the user's partition. They are written last, so erasing the user's deliveries spares these. */
export function announceErasure(changes: Changes, user: string, slot: Slot, nowMs: number): void {
  const { settings, subscribers } = changes.catalog;
  // The event's id appears in logs, so it is random and says nothing about the user.
  const id = `${settings.installation}${ID_MARK}${randomBytes(12).toString('hex')}`;
  const event: EraseEvent = { id, type: 'erase', timestamp: new Date(nowMs).toISOString(), data: { user } };
  for (const { name, types } of subscribers)
    if (types?.includes('erase') ?? true)
      changes.deliveries.push({ subscriber: name, entryId: id, slot, body: JSON.stringify(event) });
}

export function isErasure(eventId: string): boolean {
  return eventId.includes(ID_MARK);
}

/** Deletes deliveries. If any is of an erasure, its traces are then wiped from a SQLite file too. */
export function deleteAndWipe({ wiper }: Store, tx: Transaction, subscriber: string, ids: string[]): void {
  deleteDeliveries(tx, subscriber, ids);
  if (ids.some(isErasure)) wiper.noteEraseEvents(tx);
}
