import type { VNode } from 'preact';
import type { DropOffRow } from '../../../src/index.js';
import { Chart } from '../parts/chart.js';
import { CsvButton } from '../parts/download.js';
import { Select } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { fileName, ReportFilters, UnfinishedNote, useFilters, useReport } from './filters.js';
import { partsOf, StageFigures, StageTable, stagesOf } from './stages.js';

const USUAL_LENGTH = 7;
const LENGTHS = [3, 7, 14, 21, 30, 60];

export function DropOffPage(): VNode {
  const filters = useFilters(30);
  const length = Number(param('length') ?? USUAL_LENGTH);
  const load = useReport<DropOffRow[]>('drop-off', { ...filters.query, length });
  const stages = stagesOf(load.data?.map((row) => ({ ...row, name: t(`Day ${row.day}`, `第 ${row.day} 天`) })) ?? []);
  const csv = load.data && [
    ['day', 'reached', 'open', 'lost'],
    ...stages.map(({ reached, open, lost }, index) => [index + 1, reached, open, lost]),
  ];
  const title = t('How far runs of active days get', '连续活跃在第几天中断');
  return (
    <>
      <ReportFilters filters={filters}>
        <Select
          label={t('How long runs are followed', '跟踪天数')}
          value={String(length)}
          options={Object.fromEntries([...LENGTHS, length].map((n) => [n, t(`Up to day ${n}`, `统计至第 ${n} 天`)]))}
          onChange={(value) => setParams({ length: value })}
        />
      </ReportFilters>
      <Panel
        title={title}
        hint={t(
          'A run is active days in a row, begun in this range. One user can begin several. Rest days are skipped, but a day that was made up, frozen or excused ends a run.',
          '统计在该时间范围内开始的每一轮连续活跃，同一用户可以有多轮。休息日跳过不计；补签、保护和豁免的日期都算中断。',
        )}
        actions={<CsvButton name={fileName(filters, `drop-off-over-${length}-days`)} rows={csv} />}
      >
        <UnfinishedNote filters={filters} />
        <Loaded load={load}>
          {() =>
            stages[0]?.reached ? (
              <>
                <StageFigures stages={stages} started={t('Runs begun', '开始轮数')} />
                <Chart
                  title={title}
                  kind="bars"
                  labels={stages.map(({ name }) => name)}
                  series={partsOf(stages)}
                  readsFirst
                />
                <StageTable label={title} head={[t('Day', '天数'), t('Runs', '轮数')]} stages={stages} />
              </>
            ) : (
              <Empty>{t('No run began in this range.', '该时间范围内没有人开始新一轮连续活跃。')}</Empty>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
