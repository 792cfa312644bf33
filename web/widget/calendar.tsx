// <daybit-calendar>
import { controllerOf } from './controller.js';
import { CalendarSession } from './state/calendar-session.js';
import css from './styles/calendar.css?inline';
import { Card } from './view/card.js';

export const calendar = controllerOf({
  css,
  open: (settings) => new CalendarSession(settings),
  view: (session, wording, element) => (
    <Card session={session} wording={wording} weekStart={element.getAttribute('week-start')} />
  ),
});
