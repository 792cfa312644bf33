// <daybit-calendar> in Preact's JSX, published as `daybit/widget/preact`.
import type { HTMLAttributes } from 'preact';
import type { DaybitCalendarElement, DaybitCalendarProps } from './index.js';

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'daybit-calendar': HTMLAttributes<DaybitCalendarElement> & DaybitCalendarProps;
    }
  }
}
