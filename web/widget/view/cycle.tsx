import type { VNode } from 'preact';
import type { Amounts, Status } from '../../../src/index.js';
import { isRunning } from '../state/snapshot.js';
import { Icon } from './icon.js';
import type { ViewProps } from './view-props.js';

const STEPS_SHOWN = 7;

/** Boxes stand four to a row. Amounts are never rounded, so long ones get smaller type, and then wider boxes. */
function sizeOf(steps: Amounts[]): 'short' | 'long' | 'huge' {
  const largest = Math.max(...steps.flatMap((step) => Object.values(step)));
  if (largest >= 100_000) return 'huge';
  return largest >= 1000 ? 'long' : 'short';
}

/** The boxes of one reward cycle. A long one shows the seven that today is among. */
export function Cycle({ cycle, snapshot, wording }: ViewProps & { cycle: Status['cycles'][number] }): VNode {
  const { t, asset, date, number } = wording;
  const { status, rules } = snapshot;
  const { steps, done } = cycle;
  const until = cycle.until && rules.ends && rules.ends < cycle.until ? rules.ends : cycle.until;
  const present = status.checkedInToday ? done - 1 : done;
  const page = Math.floor(Math.max(0, present) / STEPS_SHOWN) * STEPS_SHOWN;
  const first = Math.max(0, Math.min(page, steps.length - STEPS_SHOWN));
  const shown = steps.slice(first, first + STEPS_SHOWN);

  return (
    <div>
      {until && until >= status.today && (
        <p class="heading">
          <b>{t('Limited-time rewards', '限时奖励')}</b>
          <span class="quiet">
            {until === status.today ? t('Ends today', '今天截止') : t(`Until ${date(until)}`, `${date(until)}截止`)}
          </span>
        </p>
      )}
      <ol class="cycle" data-amounts={sizeOf(shown)} part="cycle" aria-label={t('Reward cycle', '签到奖励')}>
        {shown.map((step, offset) => {
          const index = first + offset;
          const isToday = index === present && isRunning(snapshot);
          const isPaid = index < done;
          const hasChest = Object.keys(step).some((id) => Object.hasOwn(rules.pools ?? {}, id));
          return (
            <li key={index} class={isPaid ? 'paid' : hasChest ? 'treasure' : ''} aria-current={isToday && 'step'}>
              <small>
                {(isPaid || hasChest) && <Icon name={isPaid ? 'check' : 'chest'} />}
                {isToday ? t('Today', '今天') : t(`Day ${index + 1}`, `第${index + 1}天`)}
              </small>
              <div>
                {Object.entries(step).map(([id, amount]) => (
                  <p key={id}>
                    <b>+{number(amount)}</b> {asset(id, amount)}
                  </p>
                ))}
                {Object.keys(step).length === 0 && <p aria-hidden="true">–</p>}
              </div>
              {isPaid && <span class="unseen">{t('(received)', '（已领取）')}</span>}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
