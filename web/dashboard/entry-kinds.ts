import type { EntryKind } from '../../src/index.js';
import { t } from './preferences.js';

export function entryKinds(): Record<EntryKind, string> {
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
  };
}
