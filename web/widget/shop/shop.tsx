// <daybit-shop>
import type { VNode } from 'preact';
import { controllerOf } from '../controller.js';
import { Chests } from '../view/chest.js';
import { Debts } from '../view/debts.js';
import { Frame } from '../view/frame.js';
import { whatToSay } from '../view/message.js';
import { OfferDialog } from '../view/offer.js';
import type { Wording } from '../view/wording.js';
import { Item } from './item.js';
import type { Snapshot } from './reader.js';
import { ShopSession } from './session.js';
import css from './shop.css?inline';
import { inShop, offerWords, purchaseWords } from './words.js';

interface ShopProps {
  session: ShopSession;
  wording: Wording;
}

/** Of the assets that the items cost, also where the user has none. */
function Balances({ snapshot: { items, status }, wording }: { snapshot: Snapshot; wording: Wording }): VNode | null {
  const assets = [...new Set(items.flatMap(({ cost }) => Object.keys(cost)))];
  if (assets.length === 0) return null;
  const balances = new Map(Object.entries(status.balances));
  return (
    <ul class="purse" part="balances" aria-label={wording.t('Balances', '我的余额')}>
      {assets.map((asset) => {
        const amount = balances.get(asset) ?? 0;
        return (
          <li key={asset}>
            <b>{wording.number(amount)}</b> {wording.asset(asset, amount)}
          </li>
        );
      })}
    </ul>
  );
}

function Shelves(props: ShopProps & { snapshot: Snapshot }): VNode {
  const { session, snapshot, wording } = props;
  const { t } = wording;
  const { items, can, status } = snapshot;
  const debts = status.overpaid.filter(
    ({ rule, asset }) => rule === null && items.some(({ cost, give }) => Object.hasOwn({ ...cost, ...give }, asset)),
  );
  const prizesOfGoneItems = session.state.prizes?.filter(({ item }) => !items.some(({ id }) => id === item));
  return (
    <>
      <div class="sign">
        <h2 part="title">{t('Shop', '兑换商城')}</h2>
        <Balances {...props} />
      </div>
      <Debts debts={debts} wording={wording} />
      {items.length === 0 ? (
        <p class="empty">{t('Nothing is on sale right now.', '暂时没有可兑换的商品。')}</p>
      ) : (
        <ul class="rows">
          {items.map((item) => (
            <Item key={item.id} item={item} {...props} />
          ))}
        </ul>
      )}
      {items.length > 0 && !can.includes('buy') && (
        <p class="quiet">{t('You cannot buy on this page.', '当前页面不支持兑换。')}</p>
      )}
      <Chests entries={prizesOfGoneItems} wording={wording} />
    </>
  );
}

function Shop({ session, wording }: ShopProps): VNode {
  const { snapshot, tapError } = session.state;
  const unavailable =
    tapError?.code === 'not_found'
      ? wording.refusal('not_running')
      : wording.t('The shop is not available right now.', '商城暂时不可用，请稍后再试。');
  return (
    <Frame session={session} wording={wording} said={whatToSay(session, wording, purchaseWords, unavailable)}>
      {(message, onTap) => (
        <>
          {snapshot && <Shelves session={session} snapshot={snapshot} wording={wording} />}
          {message}
          {snapshot && (
            <OfferDialog
              session={session}
              wording={wording}
              wordsOf={(offer) => offerWords(offer, wording)}
              onTap={onTap}
            />
          )}
        </>
      )}
    </Frame>
  );
}

export const shop = controllerOf({
  css,
  open: (settings) => new ShopSession(settings),
  view: (session, wording) => <Shop session={session} wording={inShop(wording)} />,
});
