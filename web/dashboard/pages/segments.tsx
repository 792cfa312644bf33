import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Segment, UserPage } from '../../../src/index.js';
import { api } from '../api.js';
import { downloadCsv, type Rows } from '../csv.js';
import { count } from '../format.js';
import { useAction, useLoad } from '../load.js';
import { Panel, UserLink } from '../parts/panel.js';
import { SegmentBuilder, segmentInUrl } from '../parts/segment-builder.js';
import { Empty, Failure, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { link, param } from '../route.js';

const USERS_SHOWN = 60;
const PAGE_SIZE = 1000;

function Members({ segment }: { segment: Segment }): VNode {
  const load = useLoad(
    async () => {
      const [{ count: total }, { users }] = await Promise.all([
        api<{ count: number }>('segments/count', { body: { segment } }),
        api<UserPage>('segments/users', { body: { segment, limit: USERS_SHOWN } }),
      ]);
      return { total, users };
    },
    segment,
    { delayMs: 200 },
  );
  const download = useAction();
  const [fetched, setFetched] = useState(0);
  const downloadAll = async (): Promise<void> => {
    const rows: Rows = [['user']];
    let cursor: string | undefined;
    do {
      setFetched(rows.length - 1);
      const page = await api<UserPage>('segments/users', { body: { segment, limit: PAGE_SIZE, cursor } });
      rows.push(...page.users.map((user) => [user]));
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    downloadCsv('segment', rows);
  };
  const within = param('within');
  return (
    <Panel
      title={t('Users in this segment', '符合条件的用户')}
      actions={
        <>
          <a href={link('overview', { within })}>{t('See activity', '查看活跃')}</a>
          <a href={link('retention', { within })}>{t('See retention', '查看留存')}</a>
          <button type="button" aria-disabled={download.busy} onClick={() => download.run(downloadAll)}>
            {download.busy
              ? t(`Fetched ${count(fetched)}…`, `已获取 ${count(fetched)}…`)
              : t('Download CSV', '下载 CSV')}
          </button>
        </>
      }
    >
      <Failure error={download.error} />
      <Loaded load={load}>
        {({ total, users }) => (
          <>
            <p role="status">
              <b class="figure">{count(total)}</b> {t(total === 1 ? 'user' : 'users', '位用户')}
              {total > users.length && t(`, of whom the first ${users.length} are:`, `，以下是前 ${users.length} 位：`)}
            </p>
            <ul class="user-list">
              {users.map((user) => (
                <li key={user}>
                  <UserLink user={user} />
                </li>
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

export function SegmentsPage(): VNode {
  const segment = segmentInUrl();
  return (
    <>
      <Panel
        title={t('Conditions', '分群条件')}
        hint={t(
          'The address of this page holds the segment. Copy it to keep or share it.',
          '分群条件保存在本页地址中，复制链接即可保存或分享。',
        )}
      >
        <SegmentBuilder />
      </Panel>
      {segment ? (
        <Members segment={segment} />
      ) : (
        <Empty>{t('Add a condition to count users.', '添加条件后，这里会实时显示人数。')}</Empty>
      )}
    </>
  );
}
