import type { CalendarSession } from '../state/calendar-session.js';
import type { Snapshot } from '../state/snapshot.js';
import type { Wording } from './wording.js';

/** What the card's parts are drawn from: the user's state and actions, and the words of their language. */
export interface ViewProps {
  session: CalendarSession;
  snapshot: Snapshot;
  wording: Wording;
}
