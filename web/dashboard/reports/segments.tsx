import type { VNode } from 'preact';
import type { Segment, UserPage } from '../../../src/index.js';
import { api, pagesOf } from '../api.js';
import { segmentInUrl, useSource } from '../catalog.js';
import type { Rows } from '../csv.js';
import { count } from '../format.js';
import { useLoad } from '../load.js';
import { LongCsvButton } from '../parts/download.js';
import { Panel, UserLink } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { link } from '../route.js';
import { EventsAndTags } from './names.js';
import { SegmentBuilder } from './segment-builder.js';

const USERS_SHOWN = 60;
const PAGE_SIZE = 1000;

async function* userRows(segment: Segment): AsyncGenerator<Rows> {
  const pages = pagesOf((cursor) => api<UserPage>('segments/users', { body: { segment, limit: PAGE_SIZE, cursor } }));
  for await (const { users } of pages) yield users.map((user) => [user]);
}

function Members({ segment }: { segment: Segment }): VNode {
  const { today } = useSource('source');
  const load = useLoad(
    async () => {
      const [{ count: total }, { users }] = await Promise.all([
        api<{ count: number }>('segments/count', { body: { segment } }),
        api<UserPage>('segments/users', { body: { segment, limit: USERS_SHOWN } }),
      ]);
      return { total, users };
    },
    segment,
    { delayMs: 200, live: true },
  );
  return (
    <Panel
      title={t('Users in this segment', '符合条件的用户')}
      actions={
        <>
          <a href={link('overview')}>{t('See activity', '查看活跃')}</a>
          <a href={link('retention')}>{t('See retention', '查看留存')}</a>
          <LongCsvButton
            label={t('Download CSV', '下载 CSV')}
            name={`segment-${today}`}
            head={['user']}
            read={() => userRows(segment)}
          />
        </>
      }
    >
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
      <EventsAndTags />
    </>
  );
}
