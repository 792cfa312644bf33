// The shapes of events, and those in which Daybit answers about subscribers and their deliveries.

import { z } from 'zod';
import { oneOf } from '../input/fields.js';
import { dayText, instantText, named, object, text, whole } from '../input/shapes.js';
import { ENTRY_KINDS } from '../rules/entry-kinds.js';
import { entryShape } from '../rules/results.js';

export const eventTypeField = oneOf([...ENTRY_KINDS, 'streak_lost']);

const ledgerEventShape = named(
  'LedgerEvent',
  object({
    type: z.enum(ENTRY_KINDS).exclude(['erase']),
    timestamp: instantText,
    data: object({ program: text, user: text, entry: entryShape, streak: whole }),
  }),
);
/** One ledger entry. It comes at least once and in no fixed order; `data.entry.id` is the same each time. */
export interface LedgerEvent extends z.infer<typeof ledgerEventShape> {}

const streakLostEventShape = named(
  'StreakLostEvent',
  object({
    id: text,
    type: z.literal('streak_lost'),
    /** When it ended. */
    timestamp: instantText,
    /** `lastDay` is the streak's last day that counts. */
    data: object({ program: text, user: text, length: whole, lastDay: dayText }),
  }),
);
/** A streak that has ended. Only a subscriber that names the type gets it, and `id` is the same each time. */
export interface StreakLostEvent extends z.infer<typeof streakLostEventShape> {}

const eraseEventShape = named(
  'EraseEvent',
  object({ id: text, type: z.literal('erase'), timestamp: instantText, data: object({ user: text }) }),
);
/** A user was erased. `id` is the same each time. */
export interface EraseEvent extends z.infer<typeof eraseEventShape> {}

export type WebhookEvent = LedgerEvent | StreakLostEvent | EraseEvent;

export const subscriberShape = object({
  name: text,
  url: text.nullable().describe('Null for a handler in the library.'),
  types: z.array(eventTypeField).nullable().describe('Null for `erase` and every ledger entry but opening balances.'),
  disabledAt: instantText
    .optional()
    .describe('When it answered 410. Its events wait until a PUT or a retry enables it.'),
});
export interface Subscriber extends z.infer<typeof subscriberShape> {}

export const failedDeliveryShape = object({
  subscriber: text,
  /** The entry's id, or the event's. */
  id: text,
  attempts: whole,
  error: text,
  nextAttemptAt: instantText.nullable().describe('Null once it has been given up.'),
  event: z.union([ledgerEventShape, streakLostEventShape, eraseEventShape]),
});
export interface FailedDelivery<Event extends WebhookEvent = LedgerEvent | EraseEvent>
  extends z.infer<typeof failedDeliveryShape> {
  event: Event;
}
