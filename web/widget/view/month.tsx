import type { VNode } from 'preact';
import type { CalendarDay } from '../../../src/index.js';
import { addDays, daysIntoWeek, formatDay, monthOf, WEEK_STARTS } from '../../shared/days.js';
import { dayCount } from '../../shared/words.js';
import { Day, hasOffer, lookOf, SIGNS } from './day.js';
import { Icon } from './icon.js';
import type { ViewProps } from './view-props.js';

const MARKS_IN_RUNS = ['checked', 'made_up', 'frozen', 'excused'] as const;
const MARKS_IN_LEGEND = [...MARKS_IN_RUNS, 'rest', 'missed', 'off'] as const;

function isInRun(day: CalendarDay | undefined): boolean {
  return MARKS_IN_RUNS.some((mark) => mark === day?.mark);
}

function Legend({ snapshot, wording }: ViewProps): VNode {
  const { t } = wording;
  const { days } = snapshot.calendar;
  const mendable = days.filter((day) => day.canMakeUp && hasOffer(day, snapshot));
  const isShown = (mark: string): boolean =>
    days.some((day) => lookOf(day, snapshot) === mark && !(mark === 'missed' && mendable.includes(day)));
  return (
    <p class="legend quiet">
      {MARKS_IN_LEGEND.filter(isShown).map((mark) => (
        <span key={mark}>
          <i data-mark={mark}>
            <Icon name={SIGNS[mark]} />
          </i>
          {wording.mark(mark)}
        </span>
      ))}
      {mendable.length > 0 && (
        <span>
          <i class="mendable">
            <Icon name="plus" />
          </i>
          {t('Tap to make up', '点击可补签')}
        </span>
      )}
    </p>
  );
}

export function Month({ weekStart, ...view }: ViewProps & { weekStart: string | null }): VNode {
  const { session, snapshot, wording } = view;
  const { t, language } = wording;
  const { month, days, count } = snapshot.calendar;
  const { turningTo } = session.state;
  const firstWeekday = WEEK_STARTS.find((day) => day === weekStart) ?? snapshot.rules.weekStart ?? 'monday';
  const blanks = daysIntoWeek(month, firstWeekday);
  const cells = [...Array<undefined>(blanks), ...days];
  const weeks = Array.from({ length: Math.ceil(cells.length / 7) }, (_, week) => cells.slice(week * 7, week * 7 + 7));
  const weekdays = Array.from({ length: 7 }, (_, index) => addDays(`${month}-01`, index - blanks));
  const title = formatDay(month, language, { year: 'numeric', month: 'long' });

  return (
    <div class="month" part="month">
      <div class="month-nav">
        <p class="heading" aria-live="polite">
          <b>{title}</b> <span class="quiet">{t(dayCount(t, count), `已签 ${count} 天`)}</span>
        </p>
        <button type="button" aria-label={t('Previous month', '上个月')} onClick={() => session.reader.turnMonth(-1)}>
          <Icon name="back" />
        </button>
        <button
          type="button"
          aria-label={t('Next month', '下个月')}
          aria-disabled={(turningTo ?? month) >= monthOf(snapshot.status.today)}
          onClick={() => session.reader.turnMonth(1)}
        >
          <Icon name="forward" />
        </button>
      </div>
      <table aria-label={title} aria-busy={turningTo !== undefined}>
        <thead>
          <tr>
            {weekdays.map((day) => (
              <th key={day} scope="col">
                {formatDay(day, language, { weekday: language === 'en' ? 'short' : 'narrow' })}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {weeks.map((week, row) => (
            <tr key={row}>
              {week.map((day, column) => (
                <td key={column} class={isInRun(day) && isInRun(week[column - 1]) ? 'joined' : ''}>
                  {day && <Day key={day.day} day={day} {...view} />}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Legend {...view} />
    </div>
  );
}
