// One row of the task list.
import type { VNode } from 'preact';
import type { Status, TaskOffer } from '../../../src/index.js';
import { addDays } from '../../shared/days.js';
import { Icon } from '../view/icon.js';
import type { Wording } from '../view/wording.js';

function timesText(times: number, { t, number }: Wording): string {
  return t(times === 1 ? 'once' : times === 2 ? 'twice' : `${number(times)} times`, `${number(times)} 次`);
}

function payText({ pays, every, paid, left }: TaskOffer, wording: Wording): string {
  const { t, amounts } = wording;
  const what = amounts(pays);
  if (!what) return '';
  const times = timesText(every, wording);
  if (every > 1) return t(`+${what} for doing it ${times}`, `完成 ${times}得 ${what}`);
  return left !== null && paid + left === 1 ? `+${what}` : t(`+${what} each time`, `每次 +${what}`);
}

/** The bar leads to the next payment if that takes several deeds, and else to the limit. */
function progressOf({ every, missing, paid, left }: TaskOffer): [done: number, goal: number] | undefined {
  if (every > 1) return [every - (missing ?? 0), every];
  return left !== null && paid + left > 1 ? [paid, paid + left] : undefined;
}

function countText({ done, paid, left, every }: TaskOffer, wording: Wording): string {
  const { t, number } = wording;
  if (left === null) return done > 0 ? `${t('Done', '已完成')} ${timesText(done, wording)}` : '';
  if (left === 0 || paid + left === 1) return '';
  const more = number(left);
  return every > 1
    ? t(left === 1 ? '1 reward left' : `${more} rewards left`, `还可获得 ${more} 次奖励`)
    : t(`${more} left`, `还可完成 ${more} 次`);
}

function timeTexts({ until, lastDay, left }: TaskOffer, today: string, { t, date }: Wording): string[] {
  const texts = [];
  const startsAgain = until !== null && (lastDay === null || until < lastDay);
  if (startsAgain) {
    const day = date(addDays(until, 1), today);
    texts.push(until === today ? t('Starts again tomorrow', '明天重置') : t(`Starts again on ${day}`, `${day}重置`));
  }
  if (lastDay !== null && (startsAgain || left !== 0)) {
    const day = date(lastDay, today);
    texts.push(lastDay === today ? t('Today is the last day', '今天截止') : t(`Last day ${day}`, `${day}截止`));
  }
  return texts;
}

interface TaskProps {
  offer: TaskOffer;
  status: Status;
  wording: Wording;
}

export function Task({ offer, status: { today, blocked }, wording }: TaskProps): VNode {
  const { t, number } = wording;
  const name = wording.task(offer.id);
  const progress = progressOf(offer);
  const boosts = [...new Set(offer.boosts.map(wording.boost))].join(t(', ', '、'));
  const facts = [countText(offer, wording), ...timeTexts(offer, today, wording)].filter(Boolean).join(' · ');
  return (
    <li part="task">
      <div>
        <p class="name">
          <b>{name}</b>
        </p>
        <p class="pays">
          <b class="gain">{payText(offer, wording)}</b>{' '}
          {boosts && <span class="quiet">{t(`(with ${boosts})`, `（${boosts}已生效）`)}</span>}
        </p>
      </div>
      {offer.left === 0 ? (
        <p class="finished">
          <Icon name="check" />
          {t('Done', '已完成')}
        </p>
      ) : (
        !blocked && <slot name={offer.id} />
      )}
      {progress && (
        <p class="how-far wide">
          <progress value={progress[0]} max={progress[1]} aria-label={name} />
          {progress.map(number).join(' / ')}
        </p>
      )}
      {facts && <p class="quiet wide">{facts}</p>}
    </li>
  );
}
