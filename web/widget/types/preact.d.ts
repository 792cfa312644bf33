// The widget's elements in Preact's JSX, published as `daybit/widget/preact`.
import type { HTMLAttributes } from 'preact';
import type { DaybitCalendarProps, DaybitElement, DaybitProps, DaybitStatementProps } from './index.js';

type HtmlProps = HTMLAttributes<DaybitElement>;

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'daybit-calendar': HtmlProps & DaybitCalendarProps;
      'daybit-tasks': HtmlProps & DaybitProps;
      'daybit-shop': HtmlProps & DaybitProps;
      'daybit-statement': HtmlProps & DaybitStatementProps;
    }
  }
}
