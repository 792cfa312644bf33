import type { ComponentChildren, VNode } from 'preact';
import type { Session } from '../state/session.js';
import { Frame } from './frame.js';
import { troubleOf } from './trouble.js';
import type { Wording } from './wording.js';

interface ReadCardProps {
  session: Session;
  wording: Wording;
  /** Says that the element's content is not available. */
  unavailable: string;
  /** Nothing while there is no snapshot. */
  children: ComponentChildren;
}

/** The card of an element that only reads. */
export function ReadCard({ session, wording, unavailable, children }: ReadCardProps): VNode {
  return (
    <Frame session={session} wording={wording} said={troubleOf(session, wording, unavailable)}>
      {(message) => (
        <>
          {children}
          {message}
        </>
      )}
    </Frame>
  );
}
