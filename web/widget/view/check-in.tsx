import type { VNode } from 'preact';
import { sumByAsset } from '../../shared/words.js';
import { isUnderWay } from '../state/attempt.js';
import { isRunning, type Snapshot } from '../state/snapshot.js';
import { Icon } from './icon.js';
import { Goal } from './progress.js';
import type { ViewProps } from './view-props.js';
import type { Wording } from './wording.js';

function clock(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    .map((part) => String(Math.floor(part)).padStart(2, '0'))
    .join(':');
}

/** Why the user cannot check in now, if they cannot. */
function closedText({ status: { today, checkedInToday }, rules }: Snapshot, { t }: Wording): string | undefined {
  if (checkedInToday) return t('Checked in today', '今日已签到');
  if (rules.starts && today < rules.starts) return t('Not started yet', '活动尚未开始');
  if (rules.ends && today > rules.ends) return t('Ended', '活动已结束');
  return undefined;
}

/** The boosts that add to the next check-in. The server has judged their dates and tags. */
function Boosts({ snapshot: { status, rules }, wording: { t, amounts, boost } }: ViewProps): VNode | null {
  const boosts = (rules.boosts ?? [])
    .map(({ id, times }) => ({ id, times, extra: status.nextRewards.filter(({ rule }) => rule === id) }))
    .filter(({ extra }) => extra.length > 0);
  if (boosts.length === 0) return null;
  return (
    <ul class="boosts" part="boosts">
      {boosts.map(({ id, times, extra }) => (
        <li key={id}>
          <Icon name="bolt" />
          <b>
            {boost(id)} ×{times}
          </b>{' '}
          {status.checkedInToday
            ? t(`+${amounts(sumByAsset(extra))} tomorrow`, `明日多得 ${amounts(sumByAsset(extra))}`)
            : t(`+${amounts(sumByAsset(extra))} today`, `今日多得 ${amounts(sumByAsset(extra))}`)}
        </li>
      ))}
    </ul>
  );
}

/** The button or, where progress checks the user in, the goal; and what the next check-in pays. */
export function CheckIn({ onTap, ...view }: ViewProps & { onTap(tap: MouseEvent): void }): VNode {
  const { session, snapshot, wording } = view;
  const { t, amounts } = wording;
  const { status, rules, can } = snapshot;
  const { attempt } = session.state;
  const closed = closedText(snapshot, wording);
  const goal = isRunning(snapshot) && status.goal;
  const isCheckingIn = isUnderWay(attempt) && attempt?.write.action === 'check-in';
  const next = amounts(sumByAsset(status.nextRewards));
  const left = clock(session.reader.msToNextDay);

  function onClick(tap: MouseEvent): void {
    if (closed) return;
    onTap(tap);
    session.writer.checkIn();
  }

  return (
    <div class="check-in">
      {goal && <Goal goal={goal} isMet={status.checkedInToday} wording={wording} />}
      {!goal && can.includes('check_in') && (
        // aria-disabled keeps the keyboard's focus on the button, which `disabled` would drop.
        <button
          type="button"
          class={closed ? 'closed' : 'primary'}
          part="button"
          aria-disabled={closed !== undefined || isUnderWay(attempt)}
          onClick={onClick}
        >
          {status.checkedInToday && <Icon name="check" />}
          {closed ?? (isCheckingIn ? t('Checking in…', '签到中…') : t('Check in', '立即签到'))}
        </button>
      )}
      {isRunning(snapshot) && (
        <p class="quiet next">
          <span>
            {next &&
              (status.checkedInToday
                ? t(`Tomorrow: ${next}`, `明日可得 ${next}`)
                : t(`Today: ${next}`, `今日可得 ${next}`))}
          </span>
          <span role="timer">
            {status.today === rules.ends
              ? t(`Ends in ${left}`, `距结束 ${left}`)
              : t(`Next day in ${left}`, `距下一天 ${left}`)}
          </span>
        </p>
      )}
      <Boosts {...view} />
    </div>
  );
}
