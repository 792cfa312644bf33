// What the shop says of a purchase.
import type { Refusal } from '../../../src/index.js';
import type { Order } from '../state/attempt.js';
import type { Offer } from '../state/store.js';
import { balanceTerm, type OfferWords } from '../view/offer.js';
import type { OrderWords } from '../view/order-words.js';
import type { Wording } from '../view/wording.js';

/** The usual words for these refusals speak of check-ins and prizes. */
export function inShop(wording: Wording): Wording {
  const { t } = wording;
  const refusals: Partial<Record<Refusal, string>> = {
    blocked: t('The shop is turned off for your account.', '你的账号暂时无法兑换。'),
    not_running: t('This item is no longer on sale.', '该商品已下架。'),
    sold_out: t('Sold out.', '已兑完。'),
    limit_reached: t('You have bought as many as allowed.', '已达兑换上限。'),
    at_limit: t('You cannot hold any more.', '已达持有上限。'),
  };
  return { ...wording, refusal: (reason) => (reason && refusals[reason]) ?? wording.refusal(reason) };
}

export function purchaseWords({ item = '' }: Order, wording: Wording): OrderWords {
  const { t } = wording;
  const name = wording.item(item);
  return {
    done: t(`Bought “${name}”`, `已兑换“${name}”`),
    doubt: t(`Not sure yet whether “${name}” was bought.`, `暂时无法确认“${name}”是否兑换成功。`),
    advice: t(' Checking again completes the purchase, and never charges twice.', '刷新结果会完成兑换，不会重复扣费。'),
  };
}

export function offerWords(offer: Offer, wording: Wording): OfferWords {
  const { t } = wording;
  const name = wording.item(offer.order.item ?? '');
  return {
    title: t(`Buy “${name}”`, `兑换“${name}”`),
    terms: [balanceTerm(offer, wording, '兑换后余额')],
    confirm: t('Confirm', '确认兑换'),
    sending: t('Buying…', '兑换中…'),
  };
}
