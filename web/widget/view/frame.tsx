import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Session } from '../state/session.js';
import { useTapShield } from './double-tap.js';
import { MessageLine, type Said } from './trouble.js';
import type { Wording } from './wording.js';

interface FrameProps {
  session: Session & { writer?: { resend(): void } };
  wording: Wording;
  said: Said | undefined;
  /** Puts the message among the element's own parts. A tap that changes what is under the finger goes to `onTap`. */
  children(message: VNode, onTap: (tap: MouseEvent) => void): ComponentChildren;
}

/** The card of any element. */
export function Frame({ session, wording, said, children }: FrameProps): VNode {
  const { snapshot, readError } = session.state;
  const card = useRef<HTMLDivElement>(null);
  const { shield, cover } = useTapShield();

  function onRetry(tap: MouseEvent): void {
    cover(tap);
    // The button is about to be removed, so the keyboard's focus must move first.
    card.current?.focus({ preventScroll: true });
    void session.refresh();
    // A card that shows no user does not speak of their write, so the tap was not for it.
    if (snapshot) session.writer?.resend();
  }

  return (
    <div ref={card} class={snapshot ? 'card' : 'card blank'} part="card" lang={wording.language} tabIndex={-1}>
      {!snapshot && !readError && <p class="loading quiet">{wording.t('Loading…', '加载中…')}</p>}
      {children(<MessageLine said={said} onRetry={onRetry} />, cover)}
      {shield}
    </div>
  );
}
