import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Change, LedgerEntry, LedgerPage } from '../../../src/index.js';
import { api } from '../api.js';
import { count, instant } from '../format.js';
import { useLoad } from '../load.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const PAGE_SIZE = 12;

function kindName(kind: LedgerEntry['kind']): string {
  return {
    check_in: t('Check-in', '签到'),
    make_up: t('Make-up', '补签'),
    revoke: t('Revoke', '撤销'),
    excuse: t('Excuse', '豁免'),
    time_zone: t('Time zone', '切换时区'),
    grant: t('Grant', '发放'),
    spend: t('Spend', '消费'),
    import: t('Import', '导入'),
    expire: t('Expiry', '过期'),
    carried_forward: t('Carried forward', '历史结转'),
  }[kind];
}

export function changeText({ asset, amount }: Change): string {
  return `${amount > 0 ? '+' : '−'}${count(Math.abs(amount))} ${asset}`;
}

export function Ledger({ route, timeZone }: { route: string; timeZone: string }): VNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const load = useLoad(
    () => api<LedgerPage>(`${route}/ledger`, { query: { limit: PAGE_SIZE, cursor: cursors.at(-1) } }),
    cursors,
  );
  const next = !load.loading && load.data?.nextCursor;
  const title = t('Ledger', '流水');
  return (
    <Panel
      title={title}
      actions={
        <>
          <button type="button" disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
            {t('Newer', '较新')}
          </button>
          <button type="button" disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            {t('Older', '较早')}
          </button>
        </>
      }
    >
      <Loaded load={load}>
        {({ entries }) =>
          entries.length === 0 ? (
            <Empty>{t('No entries. Imported days leave none.', '没有流水。导入的签到不产生流水。')}</Empty>
          ) : (
            <Table
              label={title}
              head={[
                t('When', '时间'),
                t('What', '类型'),
                t('For day', '对应日期'),
                t('Changes', '变动'),
                t('Note', '备注'),
              ]}
              rows={entries.map(({ id, at, kind, day, changes, note }) => [
                instant(at, timeZone),
                kindName(kind),
                day,
                changes.map((change, index) => (
                  <span key={index} class={change.amount > 0 ? 'change gain' : 'change loss'}>
                    {changeText(change)} <span class="quiet">{change.rule}</span>
                  </span>
                )),
                <bdi key={id} class="note">
                  {note}
                </bdi>,
              ])}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
