import type { Session } from './session.js';
import type { Wording } from './wording.js';

/** What the card and its parts are drawn from: the user's state and actions, and the words of their language. */
export interface ViewProps {
  session: Session;
  wording: Wording;
}
