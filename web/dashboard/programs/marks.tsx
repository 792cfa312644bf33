// What the form shows beside its fields, boxes and tabs, and how the focus gets to one of them.
import { createContext, type VNode } from 'preact';
import { useContext, useLayoutEffect } from 'preact/hooks';
import { ServerText } from '../parts/states.js';
import { t } from '../preferences.js';
import { setParams } from '../route.js';
import type { Change } from './changes.js';
import type { Place } from './draft.js';
import { type Part, sectionOf } from './parts.js';
import type { Problem } from './problems.js';
import type { Warning } from './warnings.js';

export interface Marks {
  parts: Part[];
  changes: Change[];
  problems: Problem[];
  warnings: Warning[];
}

export const MarksContext = createContext<Marks>({ parts: [], changes: [], problems: [], warnings: [] });

export function useMarks(): Marks {
  return useContext(MarksContext);
}

export const problemsId = (place: Place): string => `problems-${place}`;

export function ProblemsAt({ place }: { place: Place }): VNode | null {
  const problems = useMarks().problems.filter((problem) => problem.place === place);
  if (problems.length === 0) return null;
  return (
    <div id={problemsId(place)} class="problems bad">
      {problems.map(({ text = t('This is not valid.', '此项有误。'), english }, index) => (
        <div key={index}>
          {text} {english && <ServerText>{english}</ServerText>}
        </div>
      ))}
    </div>
  );
}

/** What is to get the focus once it has been drawn. */
let wanted: Place | undefined;

/** Opens the tab that has a place, and moves the focus there. */
export function show(place: Place): void {
  wanted = place;
  const section = sectionOf(place);
  setParams(section ? { section } : {});
}

/** For the component that draws the form. The focus goes to the first field of the place, or else to its first button. */
export function useWantedFocus(): void {
  useLayoutEffect(() => {
    const box = wanted && document.querySelector(`[data-place="${wanted}"]`);
    wanted = undefined;
    if (box) (box.querySelector<HTMLElement>('input, select') ?? box.querySelector('button'))?.focus();
  });
}
