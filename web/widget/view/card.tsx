import type { VNode } from 'preact';
import type { CalendarSession } from '../state/calendar-session.js';
import { isRunning } from '../state/snapshot.js';
import { CheckIn } from './check-in.js';
import { Chests } from './chest.js';
import { Cycle } from './cycle.js';
import { Frame } from './frame.js';
import { GapButton, MakeUpDialog } from './make-up.js';
import { whatToSay } from './message.js';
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
  const { snapshot, prizes } = session.state;
  const view = snapshot && { session, snapshot, wording };
  const unavailable = wording.t('Check-in is not available right now.', '签到暂时不可用，请稍后再试。');
  return (
    <Frame session={session} wording={wording} said={whatToSay(session, wording, dayWords, unavailable)}>
      {(message, onTap) => (
        <>
          {view && <Summary {...view} />}
          {snapshot?.status.week && isRunning(snapshot) && <Week week={snapshot.status.week} wording={wording} />}
          {view?.snapshot.status.cycles.map((cycle) => (
            <Cycle key={cycle.rule} cycle={cycle} {...view} />
          ))}
          {view && !snapshot.status.blocked && <CheckIn {...view} onTap={onTap} />}
          {message}
          {view && (
            <>
              <Chests entries={prizes} wording={wording} />
              <Notices {...view} />
              <Month {...view} weekStart={weekStart} />
              <GapButton {...view} />
              <MakeUpDialog {...view} onTap={onTap} />
            </>
          )}
        </>
      )}
    </Frame>
  );
}
