import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { CalendarSession } from '../state/calendar-session.js';
import { isRunning } from '../state/snapshot.js';
import { CheckIn } from './check-in.js';
import { Chests } from './chest.js';
import { Cycle } from './cycle.js';
import { useTapShield } from './double-tap.js';
import { GapButton, MakeUpDialog } from './make-up.js';
import { Message } from './message.js';
import { Month } from './month.js';
import { Notices } from './notices.js';
import { dayWords } from './order-words.js';
import { Week } from './progress.js';
import { Summary } from './summary.js';
import type { Wording } from './wording.js';

interface CardProps {
  session: CalendarSession;
  wording: Wording;
  weekStart: string | null;
}

export function Card({ session, wording, weekStart }: CardProps): VNode {
  const { snapshot, readError } = session.state;
  const view = snapshot && { session, snapshot, wording };
  const card = useRef<HTMLDivElement>(null);
  const { shield, cover } = useTapShield();

  function onRetry(tap: MouseEvent): void {
    cover(tap);
    // The button is about to be removed, so the keyboard's focus must move first.
    card.current?.focus({ preventScroll: true });
    void session.refresh();
    session.writer.resend();
  }

  return (
    <div ref={card} class={view ? 'card' : 'card blank'} part="card" lang={wording.language} tabIndex={-1}>
      {view && <Summary {...view} />}
      {snapshot?.status.week && isRunning(snapshot) && <Week week={snapshot.status.week} wording={wording} />}
      {view?.snapshot.status.cycles.map((cycle) => (
        <Cycle key={cycle.rule} cycle={cycle} {...view} />
      ))}
      {view && !snapshot.status.blocked && <CheckIn {...view} onTap={cover} />}
      {!view && !readError && <p class="loading quiet">{wording.t('Loading…', '加载中…')}</p>}
      <Message session={session} wording={wording} wordsOf={dayWords} onRetry={onRetry} />
      {view && (
        <>
          <Chests entries={session.state.prizes} wording={wording} />
          <Notices {...view} />
          <Month {...view} weekStart={weekStart} />
          <GapButton {...view} />
          <MakeUpDialog {...view} onTap={cover} />
        </>
      )}
      {shield}
    </div>
  );
}
