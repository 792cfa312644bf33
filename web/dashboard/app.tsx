import type { VNode } from 'preact';
import { useErrorBoundary, useLayoutEffect, useState } from 'preact/hooks';
import icon from '../shared/icon.svg';
import { signIn, signOut, storedKey } from './api.js';
import { CatalogContext, readCatalog } from './catalog.js';
import { useAction, useLoad } from './load.js';
import { FrequencyPage } from './pages/frequency.js';
import { HealthPage } from './pages/health.js';
import { LeaderboardsPage } from './pages/leaderboards.js';
import { LifecyclePage } from './pages/lifecycle.js';
import { OverviewPage } from './pages/overview.js';
import { RetentionPage } from './pages/retention.js';
import { SegmentsPage } from './pages/segments.js';
import { Field, Select } from './parts/fields.js';
import { Empty, Failure, Loaded } from './parts/states.js';
import { language, setLanguage, setTheme, t, theme } from './preferences.js';
import { ProgramsPage } from './programs/page.js';
import { useRedraw } from './redraw.js';
import { currentPage, link } from './route.js';
import { UserPage } from './user/page.js';

function pages(): { id: string; title: string; View: () => VNode; startsGroup?: boolean }[] {
  return [
    { id: 'overview', title: t('Overview', '概览'), View: OverviewPage },
    { id: 'retention', title: t('Retention', '留存'), View: RetentionPage },
    { id: 'lifecycle', title: t('Lifecycle', '生命周期'), View: LifecyclePage },
    { id: 'frequency', title: t('Frequency', '活跃频次'), View: FrequencyPage },
    { id: 'segments', title: t('Segments', '用户分群'), View: SegmentsPage, startsGroup: true },
    { id: 'leaderboards', title: t('Leaderboards', '排行榜'), View: LeaderboardsPage },
    { id: 'user', title: t('Users', '用户查询'), View: UserPage },
    { id: 'programs', title: t('Programs', '签到活动'), View: ProgramsPage, startsGroup: true },
    { id: 'health', title: t('Health', '运行状态'), View: HealthPage },
  ];
}

function Brand(): VNode {
  return (
    <span class="brand">
      <img src={icon} alt="" width="16" height="16" /> Daybit
    </span>
  );
}

function Preferences(): VNode {
  return (
    <>
      <Select
        label={t('Language', '语言')}
        value={language}
        options={{ en: 'English', 'zh-CN': '简体中文' }}
        onChange={setLanguage}
      />
      <Select
        label={t('Theme', '外观')}
        value={theme}
        options={{ auto: t('System theme', '跟随系统'), light: t('Light', '浅色'), dark: t('Dark', '深色') }}
        onChange={setTheme}
      />
    </>
  );
}

function SignIn(): VNode {
  const [key, setKey] = useState('');
  const [remember, setRemember] = useState(false);
  const action = useAction();
  return (
    <main class="sign-in">
      <Brand />
      <form
        class="panel stack"
        onSubmit={(event) => {
          event.preventDefault();
          void action.run(() => signIn(key.trim(), remember));
        }}
      >
        <h1>{t('Sign in', '登录')}</h1>
        <Field label={t('API key', 'API 密钥')}>
          <input
            type="password"
            required
            autocomplete="current-password"
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </Field>
        <label class="check">
          <input type="checkbox" onChange={(event) => setRemember(event.currentTarget.checked)} />
          {t('Stay signed in on this device', '在此设备上保持登录')}
        </label>
        <Failure error={action.error} />
        <button type="submit" class="primary" aria-disabled={action.busy}>
          {t('Sign in', '登录')}
        </button>
        <p class="quiet">
          {t('The server shows a key when it first starts. To make another: ', '服务首次启动时会显示密钥。如需新建：')}
          <code>daybit keys create</code>
        </p>
      </form>
      <div class="row">
        <Preferences />
      </div>
    </main>
  );
}

function Page({ View }: { View: () => VNode }): VNode {
  const catalog = useLoad(readCatalog, null, { everyMs: 300_000 });
  const [error] = useErrorBoundary();
  // A failed refresh must not take a half-filled form away.
  const [last] = useState<{ load?: typeof catalog }>({});
  if (catalog.data || !last.load?.data) last.load = catalog;
  if (error) return <Failure error={error} />;
  // It must open while SQL is down, which is when the catalog cannot be read.
  if (View === HealthPage && !last.load.data) return <View />;
  return (
    <Loaded load={last.load}>
      {(data) => (
        <CatalogContext.Provider value={data}>
          <View />
        </CatalogContext.Provider>
      )}
    </Loaded>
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
  if (!storedKey()) return <SignIn />;
  return (
    <div class="shell">
      <header>
        <Brand />
        <nav aria-label={t('Pages', '页面')}>
          {pages().map(({ id, title, startsGroup }) => (
            <a
              key={id}
              href={link(id)}
              class={startsGroup ? 'starts-group' : ''}
              aria-current={id === page?.id && 'page'}
            >
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <h1>{title}</h1>
        {page ? (
          <Page key={page.id} View={page.View} />
        ) : (
          <Empty>{t('Pick a page from the menu.', '请从菜单中选择页面。')}</Empty>
        )}
      </main>
      <footer>
        <Preferences />
        <button type="button" onClick={signOut}>
          {t('Sign out', '退出登录')}
        </button>
      </footer>
    </div>
  );
}
