import type { VNode } from 'preact';

/** Outlines on a grid of 24. */
const SHAPES = {
  alert: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 8v5M12 16.5v.01',
  back: 'M14.5 6l-6 6 6 6',
  bolt: 'M13.5 3 5.5 13.5H11L10.5 21l8-10.5H13z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  chest: 'M4 11v8h16v-8M4 11V9a4 4 0 0 1 4-4h8a4 4 0 0 1 4 4v2zM10.5 11v3h3v-3',
  clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7.5V12l3 2',
  closed: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M6 18 18 6',
  cross: 'M7 7l10 10M17 7 7 17',
  dash: 'M6 12h12',
  flag: 'M6 21V4M6 5h12l-3 4 3 4H6',
  flame: 'M12 2.5c.5 4 6.5 6.5 6.5 12.5a6.5 6.5 0 0 1-13 0c0-2.2 1-4 2.5-5.3.3 1.5 1 2.3 1.8 2.6C9.3 8.5 10 5 12 2.5',
  forward: 'M9.5 6l6 6-6 6',
  moon: 'M19.5 14.5A8 8 0 1 1 9.5 4.5a7.5 7.5 0 0 0 10 10',
  plus: 'M12 5v14M5 12h14',
  snowflake: 'M12 3v18M4.2 7.5l15.6 9M19.8 7.5l-15.6 9',
  undo: 'M5 5v6h6M5.5 10.5a7 7 0 1 1 1.3 6',
};

export type IconName = keyof typeof SHAPES;

/** Without a name, the icon is blank and only takes up its space. */
export function Icon({ name }: { name: IconName | undefined }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {name && <path d={SHAPES[name]} />}
    </svg>
  );
}
