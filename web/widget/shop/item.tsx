// One row of the shop.
import type { VNode } from 'preact';
import type { Amounts, ItemOffer, Status } from '../../../src/index.js';
import { isUnderWay } from '../state/attempt.js';
import { owedIn } from '../state/owed.js';
import { Chests } from '../view/chest.js';
import type { Wording } from '../view/wording.js';
import type { Snapshot } from './reader.js';
import type { ShopSession } from './session.js';

/** What the user must still get. A debt is repaid before anything reaches the balance. */
function lacking(cost: Amounts, status: Status): Amounts {
  const [balances, owed] = [new Map(Object.entries(status.balances)), owedIn(status)];
  const parts = Object.entries(cost).map(
    ([asset, amount]) => [asset, amount + (owed.get(asset) ?? 0) - (balances.get(asset) ?? 0)] as const,
  );
  return Object.fromEntries(parts.filter(([, amount]) => amount > 0));
}

/** A blocked user is told once, for the whole shop. */
function obstacleOf({ refusal, cost }: ItemOffer, status: Status, wording: Wording): string {
  if (refusal === null || refusal === 'blocked') return '';
  const missing = refusal === 'insufficient_balance' && wording.amounts(lacking(cost, status));
  return missing ? wording.t(`You are ${missing} short.`, `还差 ${missing}。`) : wording.refusal(refusal);
}

function factsOf(
  { id, left }: ItemOffer,
  { rules, status: { today } }: Snapshot,
  { t, date, number }: Wording,
): string {
  const facts = left ? [t(`${number(left)} left`, `还可兑换 ${number(left)} 件`)] : [];
  const lastDay = rules.items?.find((item) => item.id === id)?.to;
  if (lastDay === today) facts.push(t('Today is the last day', '今天截止'));
  else if (lastDay) facts.push(t(`Last day ${date(lastDay, today)}`, `${date(lastDay, today)}截止`));
  return facts.join(' · ');
}

interface ItemProps {
  item: ItemOffer;
  session: ShopSession;
  snapshot: Snapshot;
  wording: Wording;
}

export function Item({ item, session, snapshot, wording }: ItemProps): VNode {
  const { t, amounts } = wording;
  const { attempt, pricing, prizes } = session.state;
  const name = wording.item(item.id);
  const goods = amounts(item.give);
  const facts = factsOf(item, snapshot, wording);
  const obstacle = obstacleOf(item, snapshot.status, wording);
  const isOpen = item.refusal === null;

  function onClick({ currentTarget }: { currentTarget: HTMLElement }): void {
    if (!isOpen) return;
    // Safari does not focus a button that is clicked.
    currentTarget.focus();
    session.writer.offerItem(item.id);
  }

  return (
    <li part="item">
      <div class="about">
        <slot name={item.id} />
        <div id={`about-${item.id}`}>
          <p class="name">
            <b>{name}</b>
          </p>
          <p>
            <b class="gain">{amounts(item.cost) || t('Free', '免费')}</b>
          </p>
          {goods && <p class="quiet">{t(`You get ${goods}`, `可得 ${goods}`)}</p>}
          {facts && <p class="quiet">{facts}</p>}
          {obstacle && <p class="obstacle">{obstacle}</p>}
        </div>
      </div>
      {snapshot.can.includes('buy') && (
        // aria-disabled keeps the keyboard's focus on the button, which `disabled` would drop.
        <button
          type="button"
          class={isOpen ? 'primary' : 'closed'}
          part="button"
          aria-label={t(`Buy ${name}`, `兑换${name}`)}
          aria-describedby={`about-${item.id}`}
          aria-disabled={!isOpen || isUnderWay(attempt)}
          aria-busy={(isUnderWay(attempt) ? attempt?.write : pricing?.order)?.item === item.id}
          onClick={onClick}
        >
          {t('Buy', '兑换')}
        </button>
      )}
      <Chests entries={prizes?.filter((entry) => entry.item === item.id)} wording={wording} />
    </li>
  );
}
