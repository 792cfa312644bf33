// What the demo's invented site calls the things in its rules.
import type { Translate } from '../shared/words.js';
import type { Names } from '../widget/types/index.js';

export function namesIn(t: Translate): Names {
  return {
    assetNames: {
      coupons: [t('coupon', '优惠券'), t('coupons', '优惠券')],
      gems: [t('gem', '宝石'), t('gems', '宝石')],
      growth: t('growth', '成长值'),
      headphones: t('headphones', '耳机'),
    },
    boostNames: {
      weekend: t('Weekend', '周末加倍'),
      vip: t('VIP', '会员加成'),
      gold: t('Gold level', '黄金等级加成'),
      festival: t('Festival', '节日加倍'),
    },
    levelNames: { silver: t('Silver', '白银'), gold: t('Gold', '黄金'), platinum: t('Platinum', '铂金') },
    prizeNames: { jackpot: t('the 200-point jackpot', '头奖 200 积分') },
    taskNames: {
      share: t('Share with a friend', '分享给好友'),
      review: t('Write reviews', '发表评价'),
      invite: t('Invite a friend', '邀请好友'),
      profile: t('Complete your profile', '完善个人资料'),
      order: t('Shopping, per ¥1', '购物（每 1 元）'),
    },
    itemNames: {
      draw: t('Lucky chest', '幸运宝箱'),
      coupon: t('¥5 coupon', '5 元优惠券'),
      freeze: t('Streak freeze', '连签保护卡'),
      tote: t('Tote bag', '帆布袋'),
      mug: t('Mug', '马克杯'),
      speaker: t('Speaker', '蓝牙音箱'),
    },
  };
}
