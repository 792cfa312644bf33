import { z } from 'zod';
import { instantText, named, text } from '../input/shapes.js';

export const queuedShape = named(
  'Queued',
  z.object({
    /** The instant as of which the check-in will act. */
    acceptedAt: instantText,
  }),
);
export interface Queued extends z.infer<typeof queuedShape> {}

export const setAsideShape = z.object({ id: text, reason: text, program: text, user: text, acceptedAt: instantText });
/** A queued check-in that could not succeed. */
export interface SetAsideCheckIn extends z.infer<typeof setAsideShape> {}
