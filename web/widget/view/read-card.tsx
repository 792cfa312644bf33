import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Session } from '../state/session.js';
import { useTapShield } from './double-tap.js';
import { MessageLine, troubleOf } from './trouble.js';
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
  const { snapshot, readError } = session.state;
  const card = useRef<HTMLDivElement>(null);
  const { shield, cover } = useTapShield();

  function onRetry(tap: MouseEvent): void {
    cover(tap);
    // The button is about to be removed, so the keyboard's focus must move first.
    card.current?.focus({ preventScroll: true });
    void session.refresh();
  }

  return (
    <div ref={card} class={snapshot ? 'card' : 'card blank'} part="card" lang={wording.language} tabIndex={-1}>
      {children}
      {!snapshot && !readError && <p class="loading quiet">{wording.t('Loading…', '加载中…')}</p>}
      <MessageLine said={troubleOf(session, wording, unavailable)} onRetry={onRetry} />
      {shield}
    </div>
  );
}
