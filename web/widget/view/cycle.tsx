import type { VNode } from 'preact';
import type { Amounts, Cycle as Boxes } from '../../../src/index.js';
import { Icon } from './icon.js';
import type { ViewProps } from './view-props.js';

const STEPS_SHOWN = 7;

/** Boxes stand four to a row. Amounts are never rounded, so long ones get smaller type, and then wider boxes. */
function sizeOf(steps: Amounts[]): 'short' | 'long' | 'huge' {
  const largest = Math.max(...steps.flatMap((step) => Object.values(step)));
  if (largest >= 100_000) return 'huge';
  return largest >= 1000 ? 'long' : 'short';
}

/**
 * The boxes of one reward cycle. A long one shows the seven that the next is among. A box that is done names no amount,
 * since its day may have been imported, or paid under other rules.
 */
export function Cycle({ cycle, snapshot: { status, rules }, wording }: ViewProps & { cycle: Boxes }): VNode {
  const { t, asset, date, number } = wording;
  const { count, steps, done, current, due, reachable } = cycle;
  const until = cycle.until && rules.ends && rules.ends < cycle.until ? rules.ends : cycle.until;
  const isLimited = until && until >= status.today;
  const isWeekly = count === 'week_streak';
  const title = isWeekly
    ? t('Weekly streak rewards', '连续达标奖励')
    : count === 'longest'
      ? t('Rewards for a new best streak', '刷新最长连签奖励')
      : isLimited && t('Limited-time rewards', '限时奖励');
  const page = Math.floor((current ?? done) / STEPS_SHOWN) * STEPS_SHOWN;
  const first = Math.max(0, Math.min(page, steps.length - STEPS_SHOWN));
  const shown = steps.slice(first, first + STEPS_SHOWN);

  function nameOf(index: number): string {
    if (index === current) return isWeekly ? t('This week', '本周') : t('Today', '今天');
    // A best streak never starts again, so its days are numbered on through the rounds.
    const nth = index + 1 + (count === 'longest' ? cycle.before : 0);
    return isWeekly ? t(`Week ${nth}`, `第${nth}周`) : t(`Day ${nth}`, `第${nth}天`);
  }

  return (
    <div>
      {title && (
        <p class="heading">
          <b>{title}</b>
          {isLimited && (
            <span class="quiet">
              {until === status.today ? t('Ends today', '今天截止') : t(`Until ${date(until)}`, `${date(until)}截止`)}
            </span>
          )}
        </p>
      )}
      <ol class="cycle" data-amounts={sizeOf(shown)} part="cycle" aria-label={title || t('Reward cycle', '签到奖励')}>
        {shown.map((step, offset) => {
          const index = first + offset;
          const promised = index === current && due;
          const isDone = index < done && !promised;
          const isLost = index >= reachable;
          const amounts = Object.entries(promised || step);
          const hasChest = amounts.some(([id]) => Object.hasOwn(rules.pools ?? {}, id));
          const look = isDone ? 'done' : isLost ? 'lost' : hasChest ? 'treasure' : '';
          return (
            <li key={index} class={look} aria-current={index === current && 'step'}>
              <small>
                {look === 'treasure' && <Icon name="chest" />}
                {nameOf(index)}
              </small>
              <div>
                {isDone || isLost ? (
                  <p>
                    <Icon name={isDone ? 'check' : 'dash'} />
                    {isDone ? t('Done', '已完成') : t('Out of reach', '天数不足')}
                  </p>
                ) : (
                  amounts.map(([id, amount]) => (
                    <p key={id}>
                      <b>+{number(amount)}</b> {asset(id, amount)}
                    </p>
                  ))
                )}
                {!look && amounts.length === 0 && <p aria-hidden="true">–</p>}
              </div>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
