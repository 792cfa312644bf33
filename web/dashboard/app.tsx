// The frame around every page.
import type { VNode } from 'preact';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import type { Role } from '../../src/index.js';
import { AuditPage } from './admin/audit.js';
import { HealthPage } from './admin/health.js';
import { KeysPage } from './admin/keys.js';
import { SubscribersPage } from './admin/subscribers.js';
import { api, keyInLink, storedKey } from './api.js';
import { type Caller, CallerContext, CatalogContext, readCatalog } from './catalog.js';
import { useLoad } from './load.js';
import { DamagedLink } from './parts/damaged-link.js';
import { Empty, Failure, Loaded, Loading, NeedsRole, Notice, useMay } from './parts/states.js';
import { language, operator, setOperator, t, theme } from './preferences.js';
import { discardAll, hasUnsavedEdits } from './programs/edits.js';
import { ProgramsPage } from './programs/page.js';
import { useRedraw } from './redraw.js';
import { DropOffPage } from './reports/drop-off.js';
import { FrequencyPage } from './reports/frequency.js';
import { FunnelPage } from './reports/funnel.js';
import { LeaderboardsPage } from './reports/leaderboards.js';
import { LifecyclePage } from './reports/lifecycle.js';
import { OverviewPage } from './reports/overview.js';
import { RetentionPage } from './reports/retention.js';
import { RewardsPage } from './reports/rewards.js';
import { SegmentsPage } from './reports/segments.js';
import { currentPage, DamagedParam, damagedParams, link, param } from './route.js';
import { Brand, Preferences, SignIn } from './sign-in.js';
import { SignOut } from './sign-out.js';
import { UserPage } from './user/page.js';

interface Page {
  id: string;
  title: string;
  View(): VNode;
  startsGroup?: boolean;
  /** It has figures, which the segment in the address does not narrow. */
  ignoresSegment?: boolean;
  /** For a page about what all programs share: the role that it takes. */
  needs?: Role;
}

function pages(): Page[] {
  return [
    { id: 'overview', title: t('Overview', '概览'), View: OverviewPage },
    { id: 'retention', title: t('Retention', '留存'), View: RetentionPage },
    { id: 'lifecycle', title: t('Lifecycle', '生命周期'), View: LifecyclePage },
    { id: 'frequency', title: t('Frequency', '活跃频次'), View: FrequencyPage },
    { id: 'funnel', title: t('Funnel', '转化漏斗'), View: FunnelPage },
    { id: 'drop-off', title: t('Drop-off', '断签分析'), View: DropOffPage },
    { id: 'segments', title: t('Segments', '用户分群'), View: SegmentsPage, startsGroup: true },
    { id: 'leaderboards', title: t('Leaderboards', '排行榜'), View: LeaderboardsPage, ignoresSegment: true },
    { id: 'user', title: t('Users', '用户查询'), View: UserPage },
    { id: 'programs', title: t('Programs', '签到活动'), View: ProgramsPage, startsGroup: true },
    { id: 'rewards', title: t('Rewards', '奖励账目'), View: RewardsPage, ignoresSegment: true },
    { id: 'health', title: t('Health', '运行状态'), View: HealthPage, startsGroup: true, needs: 'read' },
    { id: 'subscribers', title: t('Subscribers', '订阅方'), View: SubscribersPage, needs: 'admin' },
    { id: 'keys', title: t('Keys', '密钥'), View: KeysPage, needs: 'admin' },
    { id: 'audit', title: t('Audit', '审计'), View: AuditPage, needs: 'admin' },
  ];
}

function WithCatalog({ View }: Pick<Page, 'View'>): VNode {
  const catalog = useLoad(readCatalog, null, { live: true });
  // A failed refresh must not take a half-filled form away.
  if (!catalog.last) return <Loaded load={catalog}>{() => null}</Loaded>;
  return (
    <CatalogContext.Provider value={catalog.last}>
      <View />
    </CatalogContext.Provider>
  );
}

function IfAllowed({ page: { View, needs } }: { page: Page }): VNode {
  const may = useMay(needs ?? 'read', needs && 'everywhere');
  if (needs && !may) return <NeedsRole needs={needs} reach="everywhere" what={t('This page', '查看本页')} />;
  // Health must open while SQL is down, which is when the catalog cannot be read.
  return View === HealthPage ? <View /> : <WithCatalog View={View} />;
}

function Content({ page }: { page: Page }): VNode {
  const caller = useLoad(() => api<Caller>('me'), null);
  const [error, clearError] = useErrorBoundary();
  useLayoutEffect(() => error && clearError(), [location.hash]);
  const damaged = damagedParams();
  if (damaged.length > 0) return <DamagedLink params={damaged} />;
  if (error instanceof DamagedParam) return <DamagedLink params={[error.param]} />;
  if (error) return <Failure error={error} retry={clearError} />;
  return (
    <Loaded load={caller}>
      {(me) => (
        <CallerContext.Provider value={me}>
          <IfAllowed page={page} />
        </CallerContext.Provider>
      )}
    </Loaded>
  );
}

function Menu({ current }: { current: Page | undefined }): VNode {
  return (
    <nav aria-label={t('Pages', '页面')}>
      {pages().map(({ id, title, startsGroup }) => (
        <a
          key={id}
          href={link(id)}
          class={startsGroup ? 'starts-group' : ''}
          aria-current={id === current?.id && 'page'}
        >
          {title}
          {id === 'programs' && hasUnsavedEdits() && <small class="warn"> {t('unsaved', '未保存')}</small>}
        </a>
      ))}
    </nav>
  );
}

export function App(): VNode {
  useRedraw();
  const page = pages().find(({ id }) => id === currentPage());
  const title = page?.title ?? t('Page not found', '页面不存在');
  useLayoutEffect(() => {
    document.documentElement.lang = language;
    document.documentElement.dataset.theme = theme;
    document.title = `${title} · Daybit`;
  });
  useLayoutEffect(() => {
    document.querySelector('nav [aria-current="page"]')?.scrollIntoView({ inline: 'center', block: 'nearest' });
    scrollTo(0, 0);
  }, [page?.id]);
  const key = storedKey();
  // Whoever signs in next must not find, or save, what was typed under this key.
  useLayoutEffect(() => discardAll, [key]);
  if (keyInLink.isChecking) return <Loading />;
  if (!key) return <SignIn />;
  return (
    <div class="shell">
      <header>
        <Brand />
        <Menu current={page} />
      </header>
      <main>
        <h1 tabIndex={-1}>{title}</h1>
        {keyInLink.error && (
          <Notice tone="warn">
            {t(
              'The key in that link did not work. You are still signed in as before.',
              '链接中的密钥无法使用，已保持原有登录。',
            )}
          </Notice>
        )}
        {page?.ignoresSegment && param('within') && (
          <p class="quiet">
            {t('This page counts all users. Your segment does not apply here.', '本页统计全部用户，不受分群条件影响。')}
          </p>
        )}
        {page ? (
          <Content key={`${page.id} ${key}`} page={page} />
        ) : (
          <Empty>{t('Pick a page from the menu.', '请从菜单中选择页面。')}</Empty>
        )}
      </main>
      <footer>
        <input
          aria-label={t('Your name, kept with what you change', '你的名字，会随操作一起记录')}
          placeholder={t('Your name', '你的名字')}
          maxLength={200}
          value={operator}
          onInput={(event) => setOperator(event.currentTarget.value)}
        />
        <Preferences />
        <SignOut />
      </footer>
    </div>
  );
}
