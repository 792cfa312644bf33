import type { VNode } from 'preact';
import type { Status } from '../../../src/index.js';
import { Icon } from './icon.js';
import type { Wording } from './wording.js';

interface ExpiringProps {
  status: Pick<Status, 'today' | 'expiring'>;
  asset: string;
  wording: Wording;
}

/** What expires of one asset: the part that goes first, and a list that opens on each of the others with its own day. */
export function Expiring({ status: { today, expiring }, asset, wording }: ExpiringProps): VNode | null {
  const { t, amounts, date } = wording;
  const [first, ...later] = expiring
    .filter((lot) => lot.asset === asset)
    .map(({ amount, lastDay }) => {
      const [what, day] = [amounts({ [asset]: amount }), date(lastDay, today)];
      const isUrgent = lastDay === today;
      const text = isUrgent
        ? t(`${what} will expire at the end of today.`, `${what}今天到期`)
        : t(`${what} will expire after ${day}.`, `${what}将于${day}到期`);
      return { text, isUrgent };
    });
  if (!first) return null;
  const count = later.length;
  return (
    <div class="expiring" part="expiring">
      <p class={first.isUrgent ? 'urgent' : ''}>
        <Icon name="clock" />
        {first.text}
      </p>
      {count > 0 && (
        <details>
          <summary>{t(count === 1 ? '1 later date' : `${count} later dates`, `之后还有 ${count} 笔到期`)}</summary>
          {later.map(({ text }) => (
            <p key={text}>{text}</p>
          ))}
        </details>
      )}
    </div>
  );
}
