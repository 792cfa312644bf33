// The page of `daybit demo` that shows the widget as a site would use it.
import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Language, languageOf } from '../shared/words.js';
import './style.css';

const snippet = `<script src="/widget.js"></script>
<daybit-calendar token-url="/demo-token">
</daybit-calendar>`;

function Sample(): VNode {
  const [language, setLanguage] = useState<Language>(languageOf(navigator.language));
  const t = (english: string, chinese: string): string => (language === 'en' ? english : chinese);
  useEffect(() => {
    document.documentElement.lang = language;
  }, [language]);
  return (
    <main>
      <div>
        <h1>{t('A check-in page in two tags', '两个标签，一个签到页')}</h1>
        <p>
          {t(
            'You are demo-you, an invented user. Check in, then tap a dashed day to make it up and mend the streak.',
            '你现在是虚构用户 demo-you。先签到，再点击虚线框里的日期补签，把连签接上。',
          )}
        </p>
        <pre>{snippet}</pre>
        <nav>
          <a href="./#/user?id=demo-you">{t('This user in the dashboard', '在控制台查看该用户')}</a>
          <button type="button" onClick={() => setLanguage(language === 'en' ? 'zh-CN' : 'en')}>
            {t('简体中文', 'English')}
          </button>
        </nav>
      </div>
      <daybit-calendar token-url="./demo-token" lang={language} />
    </main>
  );
}

render(<Sample />, document.body);
