// <daybit-calendar> in React's JSX, published as `daybit/widget/react`.
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { DaybitCalendarElement, DaybitCalendarProps } from './index.js';

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'daybit-calendar': DetailedHTMLProps<HTMLAttributes<DaybitCalendarElement>, DaybitCalendarElement> &
        DaybitCalendarProps;
    }
  }
}
