import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Funnel } from '../../../src/index.js';
import { dayCount } from '../../shared/words.js';
import { useCatalog, useSource } from '../catalog.js';
import { count } from '../format.js';
import { CsvButton } from '../parts/download.js';
import { RemoveButton, Select } from '../parts/fields.js';
import { Panel, SoFar } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { fileName, filtersOf, ReportFilters, UnfinishedNote, useReport } from './filters.js';
import { partsOf, type Stage, StageFigures, StageTable, shareOf, stagesOf } from './stages.js';

const [FEWEST_STEPS, MOST_STEPS] = [2, 10];
const USUAL_WITHIN_DAYS = 7;
const WITHIN_DAYS = [0, 1, 3, 7, 14, 30, 60, 90];

/** Gives the steps and one more: an event that they lack, or else the last of them again, which then needs a later day. */
function useLonger(): (steps: string[]) => string[] {
  const { sources } = useCatalog();
  return (steps) => {
    const unused = sources.find(({ name, kind }) => kind === 'event' && !steps.includes(name));
    return [...steps, ...(unused ? [unused.name] : steps.slice(-1))];
  };
}

function Steps({ steps }: { steps: string[] }): VNode {
  const names = useCatalog().sources.map(({ name }) => name);
  const longer = useLonger();
  const addButton = useRef<HTMLButtonElement>(null);
  const change = (next: string[]): void => setParams({ steps: next.join(',') });
  const remove = (index: number): void => {
    addButton.current?.focus();
    change(steps.toSpliced(index, 1));
  };
  const isFull = steps.length >= MOST_STEPS;
  return (
    <div class="row">
      {steps.map((step, index) => (
        <span key={index} class="funnel-step">
          <span class="quiet">{index + 1}.</span>
          <Select
            label={t(`Step ${index + 1}`, `第 ${index + 1} 步`)}
            value={step}
            options={names}
            onChange={(name) => change(steps.with(index, name))}
          />
          {steps.length > FEWEST_STEPS && (
            <RemoveButton
              label={t(`Remove step ${index + 1}`, `删除第 ${index + 1} 步`)}
              onClick={() => remove(index)}
            />
          )}
        </span>
      ))}
      <button ref={addButton} type="button" aria-disabled={isFull} onClick={() => isFull || change(longer(steps))}>
        {t('Add step', '添加步骤')}
      </button>
    </div>
  );
}

/** The table below it has the same figures, so a screen reader skips this. */
function Bars({ stages }: { stages: Stage[] }): VNode {
  const parts = partsOf(stages);
  return (
    <div aria-hidden="true">
      <p class="readout">
        {parts.map(({ name, color }) => (
          <span key={name}>
            <i style={{ background: color }} /> {name}
          </span>
        ))}
      </p>
      <ol class="funnel">
        {stages.map((stage, index) => (
          <li key={index}>
            <p>
              <span>{stage.name}</span>
              <span>
                <b>{count(stage.reached)}</b> · {shareOf(stages, stage.reached)}
                {stage.canGrow && <SoFar />}
              </span>
            </p>
            <div class="funnel-bar">
              {parts.map(({ name, color, values }) => (
                <i
                  key={name}
                  title={`${name} ${count(values[index] ?? 0)}`}
                  style={{ background: color, width: shareOf(stages, values[index] ?? 0) }}
                />
              ))}
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
}

function withinText(days: number): string {
  if (days === 0) return t('On the same day', '当天完成');
  return t(`Within ${dayCount(t, days)}`, `${days} 天内完成`);
}

export function FunnelPage(): VNode {
  const usual = useSource('source');
  const longer = useLonger();
  const steps = param('steps')?.split(',') ?? longer([usual.name]);
  const withinDays = Number(param('withinDays') ?? USUAL_WITHIN_DAYS);
  const filters = filtersOf(useCatalog().sources.find(({ name }) => name === steps[0]) ?? usual, 30);
  const { from, to, within } = filters.query;
  const load = useReport<Funnel>('funnel', { steps, from, to, within, withinDays });
  const rows = load.data?.steps ?? [];
  const stages = stagesOf(
    rows.map(({ source, users, open }, index) => ({ name: `${index + 1}. ${source}`, reached: users, open })),
  );
  const csv = load.data && [
    ['step', 'source', 'users', 'open', 'lost'],
    ...rows.map(({ source, users, open }, index) => [index + 1, source, users, open, stages[index]?.lost]),
  ];
  const title = t('How many go on from step to step', '每一步的转化');
  const report = [...steps.slice(1), `funnel-within-${withinDays}-days`].join('-');
  return (
    <>
      <ReportFilters filters={filters} picksSource={false}>
        <Select
          label={t('Time to take all steps', '转化期限')}
          value={String(withinDays)}
          options={Object.fromEntries([...WITHIN_DAYS, withinDays].map((days) => [days, withinText(days)]))}
          onChange={(value) => setParams({ withinDays: value })}
        />
      </ReportFilters>
      <Panel
        title={title}
        hint={t(
          'Users enter on their first day in this range with step 1, and their time runs from then. Steps can share a day, but the same step twice running needs a later one.',
          '用户在该时间范围内首次完成第 1 步时进入漏斗，期限从这天算起。不同步骤可以在同一天完成；相邻两步相同时，须在之后的日期再次完成。',
        )}
        actions={<CsvButton name={fileName(filters, report)} rows={csv} />}
      >
        <Steps steps={steps} />
        <UnfinishedNote filters={filters} />
        <Loaded load={load}>
          {() =>
            stages[0]?.reached ? (
              <>
                <StageFigures stages={stages} started={t('Entered', '进入人数')} />
                <Bars stages={stages} />
                <StageTable label={title} head={[t('Step', '步骤'), t('Users', '用户数')]} stages={stages} />
              </>
            ) : (
              <Empty>{t('Nobody took the first step in this range.', '该时间范围内没有人完成第 1 步。')}</Empty>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
