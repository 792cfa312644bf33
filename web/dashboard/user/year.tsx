import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Calendar } from '../../../src/index.js';
import { addMonths, monthOf } from '../../shared/days.js';
import { dayCount, markName } from '../../shared/words.js';
import { api } from '../api.js';
import { periodName } from '../format.js';
import { useLoad } from '../load.js';
import { Panel } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const MARKS = ['checked', 'made_up', 'frozen', 'excused', 'missed'] as const;

function summaryOf({ month, days }: Calendar): string {
  const counts = MARKS.map(
    (mark) => `${markName(t, mark)} ${dayCount(t, days.filter((day) => day.mark === mark).length)}`,
  );
  return `${periodName(month)}: ${counts.join(', ')}`;
}

/** Twelve months, a row each. */
export function Year({ route, today, writes }: { route: string; today: string; writes: number }): VNode {
  const [yearsBack, setYearsBack] = useState(0);
  const months = Array.from({ length: 12 }, (_, index) => addMonths(monthOf(today), index - 11 - 12 * yearsBack));
  const load = useLoad(
    () =>
      Promise.all(months.map((month) => api<Calendar>(`${route}/calendar`, { query: { month, consistent: 'true' } }))),
    [months, writes],
  );
  return (
    <Panel
      title={t('Days', '签到日历')}
      actions={
        <>
          <button type="button" onClick={() => setYearsBack(yearsBack + 1)}>
            {t('Earlier', '前一年')}
          </button>
          <button type="button" disabled={yearsBack === 0} onClick={() => setYearsBack(yearsBack - 1)}>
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
              <div key={calendar.month} role="img" aria-label={summaryOf(calendar)}>
                <span>{calendar.month}</span>
                {calendar.days.map(({ day, mark }) => (
                  <i key={day} data-mark={mark} title={`${day} · ${markName(t, mark)}`} />
                ))}
              </div>
            ))}
          </div>
        )}
      </Loaded>
      <p class="readout">
        {MARKS.map((mark) => (
          <span key={mark}>
            <i data-mark={mark} /> {markName(t, mark)}
          </span>
        ))}
      </p>
    </Panel>
  );
}
