import type { EventType } from '../../src/index.js';
import { t } from './preferences.js';

/** Each kind of ledger entry, and the event that has no entry. */
export function eventTypes(): Record<EventType, string> {
  return {
    check_in: t('Check-in', '签到'),
    make_up: t('Make-up', '补签'),
    revoke: t('Revoke', '撤销'),
    excuse: t('Excuse', '豁免'),
    time_zone: t('Time zone', '切换时区'),
    grant: t('Grant', '发放'),
    spend: t('Spend', '消费'),
    import: t('Import', '导入'),
    expire: t('Expiry', '过期'),
    end_excuse: t('End of an excuse', '结束豁免'),
    set_goal: t('New goal', '设置个人目标'),
    merge: t('Merge', '合并'),
    task: t('Task', '任务'),
    buy: t('Purchase', '兑换'),
    reversal: t('Reversal', '冲正'),
    streak_lost: t('Streak lost', '连签中断'),
    erase: t('User erased', '用户已删除'),
  };
}
