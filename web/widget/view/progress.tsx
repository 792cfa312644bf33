// How far the user is with today's goal, and with the week's.
import type { VNode } from 'preact';
import type { Status } from '../../../src/index.js';
import { dayCount } from '../../shared/words.js';
import { Icon } from './icon.js';
import type { Wording } from './wording.js';

interface GoalProps {
  goal: NonNullable<Status['goal']>;
  /** Whether today counts. After a change of goal, that can differ from what the amounts suggest. */
  isMet: boolean;
  wording: Wording;
}

export function Goal({ goal: { amount, unit, done }, isMet, wording: { t, number } }: GoalProps): VNode {
  const inUnits = (value: number): string => (unit ? `${number(value)} ${unit}` : number(value));
  // Only progress checks a user in, so a goal that was lowered to what is done already still needs a little more.
  const left = inUnits(Math.max(1, amount - done));
  const title = t("Today's goal", '今日目标');
  return (
    <div class="progress" part="goal">
      <p class="heading">
        <b>{title}</b>{' '}
        <span>
          <b>{number(done)}</b> / {inUnits(amount)}
        </span>
      </p>
      <progress max={amount} value={done} aria-label={title} />
      <p class="quiet">
        {isMet && <Icon name="check" />}
        {isMet ? t('Checked in today', '今日已签到') : t(`${left} more to check in`, `再完成 ${left} 即可签到`)}
      </p>
    </div>
  );
}

interface WeekProps {
  week: NonNullable<Status['week']>;
  wording: Wording;
}

export function Week({ week: { goal, done, streak, longest }, wording: { t } }: WeekProps): VNode {
  return (
    <div class="progress" part="week">
      <p class="heading">
        <b>{t('This week', '本周目标')}</b>{' '}
        <span>
          <b>{done}</b> / {dayCount(t, goal)}
        </span>
      </p>
      <div class="pips" aria-hidden="true">
        {Array.from({ length: goal }, (_, day) => (
          <i key={day} class={day < done ? 'filled' : ''} />
        ))}
      </div>
      <p class="quiet">
        {done >= goal && <Icon name="check" />}
        {t(`${streak} week streak · Best ${longest}`, `已连续达标 ${streak} 周 · 最长 ${longest} 周`)}
      </p>
    </div>
  );
}
