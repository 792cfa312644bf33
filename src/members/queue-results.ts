import type { z } from 'zod';
import { instantText, named, object, text } from '../input/shapes.js';

export const queuedShape = named(
  'Queued',
  object({
    /** The instant as of which the check-in will act. */
    acceptedAt: instantText,
  }),
);
export interface Queued extends z.infer<typeof queuedShape> {}

export const setAsideShape = object({ id: text, reason: text, program: text, user: text, acceptedAt: instantText });
/** A queued check-in that could not succeed. */
export interface SetAsideCheckIn extends z.infer<typeof setAsideShape> {}
