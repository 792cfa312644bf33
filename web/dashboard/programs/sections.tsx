// The form, one tab at a time. The address says which.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ProgramRules } from '../../../src/index.js';
import { assetsIn } from '../assets.js';
import { t } from '../preferences.js';
import { choice, setParams } from '../route.js';
import { BoardsPanels } from './board-fields.js';
import { BoostsPanel } from './boost-fields.js';
import { Suggestions } from './controls.js';
import { DaysPanel } from './day-fields.js';
import { type Draft, draftOf, type Place } from './draft.js';
import { type Edit, isChanged, keep } from './edits.js';
import { ItemsPanel } from './item-fields.js';
import { type Section, sectionNames } from './labels.js';
import { LevelsPanel } from './level-fields.js';
import { useMarks } from './marks.js';
import { sectionOf } from './parts.js';
import { PoolsPanel } from './pool-fields.js';
import { RewardsPanel } from './reward-fields.js';
import { StreaksPanels } from './streak-fields.js';
import { TasksPanel } from './task-fields.js';
import { Versions } from './versions.js';
import { WalletPanel } from './wallet-fields.js';

/** The gravest of what a tab holds, as a sign and in words. */
function TabMark({ section }: { section: Section }): VNode | null {
  const { problems, warnings, changes } = useMarks();
  const marks: [found: { place: Place }[], tone: string, text: string][] = [
    [problems, 'bad', t('has an error', '有错误')],
    [warnings, 'warn', t('has a warning', '有警告')],
    [changes, 'changed', t('changed', '已修改')],
  ];
  const [, tone, text] = marks.find(([found]) => found.some(({ place }) => sectionOf(place) === section)) ?? [];
  return tone ? <span class={`tab-mark ${tone}`} role="img" aria-label={text} title={text} /> : null;
}

function SectionTabs({ sections, current }: { sections: Section[]; current: Section }): VNode {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (list.current?.contains(document.activeElement)) document.getElementById(`tab-${current}`)?.focus();
  }, [current]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const index = sections.indexOf(current);
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % sections.length, Home: 0, End: -1 }[event.key];
    // With a modifier, an arrow is the browser's Back or Forward.
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    setParams({ section: sections.at(next) });
  };
  const names = sectionNames();
  return (
    <div
      ref={list}
      class="sections"
      role="tablist"
      aria-label={t('Parts of the rules', '规则分类')}
      onKeyDown={onKeyDown}
    >
      {sections.map((section) => (
        <button
          key={section}
          id={`tab-${section}`}
          type="button"
          role="tab"
          aria-selected={section === current}
          aria-controls="section"
          tabIndex={section === current ? 0 : -1}
          onClick={() => setParams({ section })}
        >
          {names[section]}
          <TabMark section={section} />
        </button>
      ))}
    </div>
  );
}

interface SectionsProps {
  edit: Edit;
  /** Those of the edit. Absent while it has a typo. */
  rules?: ProgramRules;
  /** What stays beside every tab. */
  children: ComponentChildren;
}

export function Sections({ edit, rules, children }: SectionsProps): VNode {
  const { id, draft, base } = edit;
  // The choices of assets stay put while an amount is half typed.
  const sound = useRef<ProgramRules>(base?.rules ?? {});
  sound.current = rules ?? sound.current;
  const assets = assetsIn(sound.current);
  const form = { place: '', value: draft, onChange: (next: Draft) => keep({ ...edit, draft: next }) };
  const views: Record<Section, () => VNode | undefined> = {
    rewards: () => <RewardsPanel {...form} />,
    boosts: () => <BoostsPanel {...form} assets={assets} />,
    pools: () => <PoolsPanel {...form} />,
    tasks: () => <TasksPanel {...form} />,
    items: () => <ItemsPanel {...form} />,
    levels: () => <LevelsPanel {...form} />,
    boards: () => <BoardsPanels {...form} />,
    streaks: () => <StreaksPanels {...form} />,
    days: () => <DaysPanel {...form} />,
    wallet: () => <WalletPanel {...form} id={id} assets={assets} />,
    versions: () =>
      base && <Versions program={base} onLoad={isChanged(edit) ? undefined : (old) => form.onChange(draftOf(old))} />,
  };
  const all = Object.keys(sectionNames()) as [Section, ...Section[]];
  const sections = all.filter((section) => base || section !== 'versions');
  const named = choice('section', all);
  // "New program" can be pressed on the tab of versions, which a new program lacks.
  const current = sections.includes(named) ? named : all[0];
  return (
    <>
      <SectionTabs sections={sections} current={current} />
      <div class="columns editor">
        <div id="section" class="stack" role="tabpanel" aria-labelledby={`tab-${current}`}>
          {views[current]()}
        </div>
        <div class="stack beside">{children}</div>
      </div>
      <Suggestions id="assets" names={assets} />
    </>
  );
}
