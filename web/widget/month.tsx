import type { VNode } from 'preact';
import type { Calendar, CalendarDay, Status } from '../../src/index.js';
import { addDays, addMonths, formatDay, monthOf } from '../shared/days.js';
import { dayCount, markName } from '../shared/words.js';
import type { ViewProps } from './view-props.js';

const A_SUNDAY = '2023-01-01';
const MARKS = ['checked', 'made_up', 'frozen', 'excused'] as const;

/** So that colour is never the only sign of a mark. */
const SIGNS: Partial<Record<CalendarDay['mark'], string>> = {
  checked: 'M2 5.2l2.2 2.2L8 3',
  made_up: 'M2 2v2.5h2.5M2.2 4.4a3 3 0 1 1 .6 2.6',
  frozen: 'M5 1.5v7M2 3.2l6 3.6M8 3.2L2 6.8',
  excused: 'M2.5 5h5',
};

function Sign({ shape }: { shape: string | undefined }): VNode {
  return (
    <svg viewBox="0 0 10 10" aria-hidden="true">
      <path d={shape} />
    </svg>
  );
}

interface MonthProps extends ViewProps {
  status: Status;
  calendar: Calendar;
  firstWeekday: number;
}

export function Month({ session, status, calendar, wording, firstWeekday }: MonthProps): VNode {
  const { t, language } = wording;
  const { month, days, count } = calendar;
  const mayMakeUp = status.makeUp !== null && session.state.can.includes('make_up');
  const blanks = (new Date(month).getUTCDay() - firstWeekday + 7) % 7;
  const cells = [...Array<undefined>(blanks), ...days];
  const weeks = Array.from({ length: Math.ceil(cells.length / 7) }, (_, week) => cells.slice(week * 7, week * 7 + 7));
  const weekdays = Array.from({ length: 7 }, (_, index) => addDays(A_SUNDAY, firstWeekday + index));
  const isLatest = month >= monthOf(status.today);
  const title = formatDay(month, language, { year: 'numeric', month: 'long' });

  const cell = ({ day, mark, canMakeUp }: CalendarDay): VNode => {
    const shared = { 'data-day': day, 'data-mark': mark, 'aria-current': day === status.today && ('date' as const) };
    const date = formatDay(day, language, { month: 'long', day: 'numeric' });
    // A missed day that cannot be made up still opens, to say why.
    return mayMakeUp && (canMakeUp || mark === 'missed') ? (
      <button
        type="button"
        class={canMakeUp ? 'day mendable' : 'day'}
        {...shared}
        tabIndex={canMakeUp ? 0 : -1}
        aria-label={`${date}, ${markName(t, mark)}${canMakeUp ? t('. Make up', '，补签') : ''}`}
        onClick={() => session.offerMakeUp(day)}
      >
        {+day.slice(8)}
        <Sign shape={SIGNS[mark] ?? (canMakeUp ? 'M5 2v6M2 5h6' : undefined)} />
      </button>
    ) : (
      <div class="day" {...shared}>
        {+day.slice(8)}
        <Sign shape={SIGNS[mark]} />
        <span class="unseen">{markName(t, mark)}</span>
      </div>
    );
  };

  return (
    <div class="month" part="month">
      <div class="turn">
        <p>
          <b>{title}</b> <span class="quiet">{t(dayCount(t, count), `已签 ${count} 天`)}</span>
        </p>
        <button
          type="button"
          aria-label={t('Previous month', '上个月')}
          onClick={() => session.showMonth(addMonths(month, -1))}
        >
          <Sign shape="M6.5 2l-3 3 3 3" />
        </button>
        <button
          type="button"
          aria-label={t('Next month', '下个月')}
          aria-disabled={isLatest}
          onClick={() => isLatest || session.showMonth(addMonths(month, 1))}
        >
          <Sign shape="M3.5 2l3 3-3 3" />
        </button>
      </div>
      <table aria-label={title}>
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
                <td key={column}>{day && cell(day)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p class="legend quiet">
        {MARKS.filter((mark) => days.some((day) => day.mark === mark)).map((mark) => (
          <span key={mark}>
            <i data-mark={mark}>
              <Sign shape={SIGNS[mark]} />
            </i>
            {markName(t, mark)}
          </span>
        ))}
        {mayMakeUp && days.some((day) => day.canMakeUp) && (
          <span>
            <i class="mendable">
              <Sign shape="M5 2v6M2 5h6" />
            </i>
            {t('Tap to make up', '点击可补签')}
          </span>
        )}
      </p>
    </div>
  );
}
