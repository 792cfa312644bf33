import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DayRange } from '../../shared/days.js';
import { DayField } from '../parts/fields.js';
import { t } from '../preferences.js';
import { type CorrectionProps, streakOutcome } from './correction.js';
import { PreviewedDialog } from './previewed.js';

export function ExcuseDialog({ days, ...props }: CorrectionProps & { days: DayRange }): VNode {
  const [from, setFrom] = useState(days.from);
  const [to, setTo] = useState(days.to);
  return (
    <PreviewedDialog
      {...props}
      title={t('Excuse', '豁免')}
      explanation={t(
        'Excused days keep a streak alive without counting. A mended streak gets what it would have earned unbroken, which can be less.',
        '豁免的日期不计入签到天数，但连签不会中断。接上的连签按未中断重新计算奖励，多退少补。',
      )}
      write={{ method: 'POST', part: '/excuses', body: { from, to } }}
      withStreak
      outcomeOf={streakOutcome}
    >
      <div class="fields">
        <DayField label={t('From', '开始日期')} value={from} onChange={setFrom} />
        <DayField label={t('To', '结束日期')} value={to} onChange={setTo} />
      </div>
    </PreviewedDialog>
  );
}

export function EndExcuseDialog({ through, ...props }: CorrectionProps & { through: string }): VNode {
  return (
    <PreviewedDialog
      {...props}
      title={t('End the excuse', '结束豁免')}
      explanation={t(
        `Clears the excused days from today through ${through}. Earlier ones stay, and the user must check in again from today.`,
        `清除从今天到 ${through} 的豁免，此前的豁免不受影响。用户从今天起需要照常签到。`,
      )}
      write={{ method: 'DELETE', part: '/excuses' }}
      withStreak
      outcomeOf={(result) => streakOutcome(result, t('The excuse has ended.', '豁免已结束。'))}
    />
  );
}
