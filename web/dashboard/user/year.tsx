import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Calendar, CalendarDay } from '../../../src/index.js';
import { addMonths, monthOf } from '../../shared/days.js';
import { dayCount, markName } from '../../shared/words.js';
import { periodName } from '../format.js';
import { useLoad } from '../load.js';
import { Panel } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Profile, readCalendars, type Subject } from './profile.js';
import { type Revokes, revokeText } from './revokes.js';

const MARKS = ['checked', 'made_up', 'frozen', 'excused', 'rest', 'missed', 'revoked'] as const;

type Shown = CalendarDay['mark'] | 'before' | 'revoked';

/** A day that was revoked is not shown as missed, and nor are those before a user's first. */
function markOf({ day, mark }: CalendarDay, firstDay: string | null, revokes: Revokes): Shown {
  if (['missed', 'rest', 'open'].includes(mark) && revokes.has(day)) return 'revoked';
  return (mark === 'missed' || (mark === 'rest' && firstDay !== null)) && (firstDay === null || day < firstDay)
    ? 'before'
    : mark;
}

function nameOf(mark: Shown): string {
  if (mark === 'before') return t('Before the first check-in', '首次签到之前');
  return mark === 'revoked' ? t('Revoked', '已撤销') : markName(t, mark);
}

function summaryOf({ month, days }: Calendar, firstDay: string | null, revokes: Revokes): string {
  const counts = MARKS.map(
    (mark) => `${nameOf(mark)} ${dayCount(t, days.filter((day) => markOf(day, firstDay, revokes) === mark).length)}`,
  );
  return `${periodName(month)}: ${counts.join(', ')}`;
}

/** Twelve months, a row each. */
export function Year({ subject, profile, revokes }: { subject: Subject; profile: Profile; revokes: Revokes }): VNode {
  const { today, timeZone } = profile.status;
  const { firstDay } = profile.history;
  const [yearsBack, setYearsBack] = useState(0);
  const months = Array.from({ length: 12 }, (_, index) => addMonths(monthOf(today), index - 11 - 12 * yearsBack));
  const load = useLoad(() => readCalendars(subject, months), [months, profile.revision]);
  return (
    <Panel
      title={t('Days', '签到日历')}
      actions={
        <>
          <button type="button" onClick={() => setYearsBack(yearsBack + 1)}>
            {t('Earlier', '前一年')}
          </button>
          <button
            type="button"
            aria-disabled={yearsBack === 0}
            onClick={() => setYearsBack(Math.max(0, yearsBack - 1))}
          >
            {t('Later', '后一年')}
          </button>
        </>
      }
    >
      <Loaded load={load}>
        {(calendars) => (
          <div class="year">
            <div aria-hidden="true">
              <span />
              {Array.from({ length: 31 }, (_, index) => (
                <small key={index}>{index % 5 === 4 || index === 0 ? index + 1 : ''}</small>
              ))}
            </div>
            {calendars.map((calendar) => (
              <div key={calendar.month} role="img" aria-label={summaryOf(calendar, firstDay, revokes)}>
                <span>{calendar.month}</span>
                {calendar.days.map((day) => {
                  const mark = markOf(day, firstDay, revokes);
                  const revoke = mark === 'revoked' && revokes.get(day.day);
                  const title = revoke ? revokeText(revoke, timeZone) : `${day.day} · ${nameOf(mark)}`;
                  return <i key={day.day} data-mark={mark} title={title} />;
                })}
              </div>
            ))}
          </div>
        )}
      </Loaded>
      <p class="readout">
        {MARKS.map((mark) => (
          <span key={mark}>
            <i data-mark={mark} /> {nameOf(mark)}
          </span>
        ))}
      </p>
    </Panel>
  );
}
