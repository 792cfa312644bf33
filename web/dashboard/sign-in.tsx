// The page before a key is known, and what it shares with the frame of the others.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import icon from '../shared/icon.svg';
import { keyInLink, signedOutBy, signIn } from './api.js';
import { explain } from './errors.js';
import { useAction } from './load.js';
import { Field, Select } from './parts/fields.js';
import { Failure, Notice } from './parts/states.js';
import { language, setLanguage, setTheme, t, theme } from './preferences.js';

export function Brand(): VNode {
  return (
    <span class="brand">
      <img src={icon} alt="" width="16" height="16" /> Daybit
    </span>
  );
}

export function Preferences(): VNode {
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

function SignedOut({ error }: { error: Error }): VNode {
  const cause = explain(error).cause ?? t('The server no longer accepts it.', '服务器不再接受该密钥。');
  return (
    <Notice tone="warn">
      <p>
        <b>{t('You were signed out, because your key has ended.', '密钥已失效，你已退出登录。')}</b> {cause}
      </p>
    </Notice>
  );
}

export function SignIn(): VNode {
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
        {signedOutBy && !action.error && <SignedOut error={signedOutBy} />}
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
        <Failure error={action.error ?? keyInLink.error} />
        <button type="submit" class="primary" aria-disabled={action.busy}>
          {t('Sign in', '登录')}
        </button>
        <p class="quiet">
          {t('To make a key, run this on the server: ', '如需新建密钥，请在服务器上运行：')}
          <code>daybit keys create</code>
        </p>
      </form>
      <div class="row">
        <Preferences />
      </div>
    </main>
  );
}
