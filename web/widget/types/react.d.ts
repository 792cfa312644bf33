// The widget's elements in React's JSX, published as `daybit/widget/react`.
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { DaybitCalendarProps, DaybitElement, DaybitProps, DaybitStatementProps } from './index.js';

type HtmlProps = DetailedHTMLProps<HTMLAttributes<DaybitElement>, DaybitElement>;

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'daybit-calendar': HtmlProps & DaybitCalendarProps;
      'daybit-tasks': HtmlProps & DaybitProps;
      'daybit-shop': HtmlProps & DaybitProps;
      'daybit-statement': HtmlProps & DaybitStatementProps;
    }
  }
}
