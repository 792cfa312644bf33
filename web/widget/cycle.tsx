import type { VNode } from 'preact';
import type { Status } from '../../src/index.js';
import type { Wording } from './wording.js';

const STEPS_SHOWN = 7;

interface CycleProps {
  cycle: Status['cycles'][number];
  checkedInToday: boolean;
  wording: Wording;
}

/** The boxes of one reward cycle. A long one shows the seven that today is among. */
export function Cycle({ cycle: { steps, done }, checkedInToday, wording }: CycleProps): VNode {
  const { t, amounts, language } = wording;
  const today = checkedInToday ? done - 1 : done;
  const page = Math.floor(Math.max(0, today) / STEPS_SHOWN) * STEPS_SHOWN;
  const first = Math.max(0, Math.min(page, steps.length - STEPS_SHOWN));
  return (
    <ol class="cycle" part="cycle" aria-label={t('Reward cycle', '签到奖励')}>
      {steps.slice(first, first + STEPS_SHOWN).map((step, offset) => {
        const index = first + offset;
        const [amount, ...more] = Object.values(step);
        return (
          <li
            key={index}
            class={index < done ? 'paid' : ''}
            aria-current={index === today && 'step'}
            title={amounts(step)}
          >
            <small>{index === today ? t('Today', '今天') : t(`Day ${index + 1}`, `第${index + 1}天`)}</small>
            <b aria-hidden="true">
              {amount ? `+${amount.toLocaleString(language, { notation: 'compact' })}` : '–'}
              {more.length > 0 && <sup>★</sup>}
            </b>
            <span class="unseen">
              {amounts(step)} {index < done && t('(received)', '（已领取）')}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
