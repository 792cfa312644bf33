// The page of `daybit demo` that shows the widget as a site would use it.
import { render, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { WriteResult } from '../../src/index.js';
import { Intents, send } from '../shared/http.js';
import { type Language, languageOf } from '../shared/words.js';
import type { DaybitCalendarElement } from '../widget/types/index.js';
import './style.css';

const snippet = `<script src="/widget.js"></script>
<daybit-calendar token-url="/demo-token">
</daybit-calendar>`;

const LESSON_XP = 10;
const intents = new Intents();
let lessons = 0;

/** Progress is reported by the application, and not by the widget. */
async function finishLesson(): Promise<void> {
  const { token } = await (await fetch('./demo-token')).json();
  const url = new URL('v1/programs/study/users/demo-you/progress', location.href);
  const body = { amount: LESSON_XP };
  await intents.run(
    `lesson ${++lessons}`,
    async (headers) => (await send<WriteResult>(url, token, { body, headers })).body,
  );
}

function Sample(): VNode {
  const [language, setLanguage] = useState<Language>(languageOf(navigator.language));
  const [program, setProgram] = useState('daily');
  const calendar = useRef<DaybitCalendarElement>(null);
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
        <p class="choices">
          <select aria-label={t('Program', '签到活动')} onChange={(event) => setProgram(event.currentTarget.value)}>
            <option value="daily">{t('Daily check-in', '每日签到')}</option>
            <option value="festival">{t('A campaign', '限时活动')}</option>
            <option value="study">{t('A daily goal', '每日目标')}</option>
          </select>
          {program === 'study' && (
            <button type="button" onClick={() => finishLesson().then(() => calendar.current?.refresh())}>
              {t(`Finish a lesson: +${LESSON_XP} XP`, `学完一课：+${LESSON_XP} XP`)}
            </button>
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
      <daybit-calendar
        ref={calendar}
        token-url="./demo-token"
        program={program}
        lang={language}
        assetNames={{
          coupons: [t('coupon', '优惠券'), t('coupons', '优惠券')],
          gems: [t('gem', '宝石'), t('gems', '宝石')],
          headphones: t('headphones', '耳机'),
        }}
        boostNames={{ weekend: t('Weekend', '周末加倍'), vip: t('VIP', '会员加成') }}
      />
    </main>
  );
}

render(<Sample />, document.body);
