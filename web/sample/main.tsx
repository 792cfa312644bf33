// The page of `daybit demo` that shows the widget as a site would use it.
import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { languageOf, type Translate } from '../shared/words.js';
import { lesson, task, useDeeds } from './deeds.js';
import { namesIn } from './names.js';
import './style.css';

const snippet = `<script src="/widget.js"></script>
<daybit-calendar token-url="/demo-token"></daybit-calendar>
<daybit-tasks token-url="/demo-token"></daybit-tasks>
<daybit-shop token-url="/demo-token"></daybit-shop>
<daybit-statement token-url="/demo-token"></daybit-statement>`;

const LESSON_XP = 10;
const ORDER_YUAN = 200;

/** A choice that is kept in the address, so that it is still there after Back or a reload. */
function useChoice(name: string, fallback: string): [string, (value: string) => void] {
  const [value, setValue] = useState(new URLSearchParams(location.search).get(name) ?? fallback);
  function choose(chosen: string): void {
    const url = new URL(location.href);
    url.searchParams.set(name, chosen);
    history.replaceState(null, '', url);
    setValue(chosen);
  }
  return [value, choose];
}

function Sample(): VNode {
  const [tag, setLanguage] = useChoice('lang', navigator.language);
  const [asked, setProgram] = useChoice('program', 'daily');
  const language = languageOf(tag);
  const t: Translate = (english, chinese) => (language === 'en' ? english : chinese);
  const programs = {
    daily: t('Daily check-in', '每日签到'),
    festival: t('A campaign', '限时活动'),
    study: t('A daily goal', '每日目标'),
  };
  const program = Object.hasOwn(programs, asked) ? asked : 'daily';
  const shared = { 'token-url': './demo-token', lang: language, ...namesIn(t) };
  const [lessons, tasks] = [useDeeds(t), useDeeds(t)];
  useEffect(() => {
    document.documentElement.lang = language;
    document.title = t('Daybit widget', 'Daybit 签到组件');
  }, [language]);

  return (
    <main>
      <header>
        <div>
          <h1>{t('Check-ins and points in five tags', '五个标签，签到和积分都有了')}</h1>
          <p>
            {t(
              'You are demo-you, an invented user. Check in, mend the streak on a dashed day, do a task, and spend your points.',
              '你现在是虚构用户 demo-you。试试签到、点击虚线框补签、做任务，再用积分兑换商品。',
            )}
          </p>
          <nav>
            <a href="./#/user?id=demo-you">{t('This user in the dashboard', '在控制台查看该用户')}</a>
            <button type="button" lang={t('zh-CN', 'en')} onClick={() => setLanguage(t('zh-CN', 'en'))}>
              {t('简体中文', 'English')}
            </button>
          </nav>
        </div>
        <pre>{snippet}</pre>
      </header>
      <div class="column">
        <div class="choices">
          <select
            aria-label={t("The calendar's program", '日历显示的活动')}
            autocomplete="off"
            value={program}
            onChange={(event) => setProgram(event.currentTarget.value)}
          >
            {Object.entries(programs).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          {program === 'study' &&
            lessons.button(lesson(LESSON_XP), t(`Finish a lesson: +${LESSON_XP} XP`, `学完一课：+${LESSON_XP} XP`))}
        </div>
        {program === 'study' && lessons.failure}
        <daybit-calendar {...shared} program={program} />
      </div>
      <div class="column">
        <daybit-tasks {...shared}>
          {tasks.button(task('share'), t('Share', '去分享'), 'share')}
          {tasks.button(task('review'), t('Review', '去评价'), 'review')}
          {tasks.button(task('invite'), t('Invite', '去邀请'), 'invite')}
          {tasks.button(task('order', ORDER_YUAN), t(`Spend ¥${ORDER_YUAN}`, `消费 ${ORDER_YUAN} 元`), 'order')}
        </daybit-tasks>
        {tasks.failure}
        <daybit-shop {...shared} />
      </div>
      <div class="column">
        <daybit-statement {...shared} asset="points" />
      </div>
    </main>
  );
}

render(<Sample />, document.body);
