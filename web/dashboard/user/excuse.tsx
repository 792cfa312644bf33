import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DayRange } from '../../shared/days.js';
import { DayField } from '../parts/fields.js';
import { t } from '../preferences.js';
import { CorrectionDialog, type CorrectionProps, correct, streakOutcome } from './correction.js';

export function ExcuseDialog({ days, ...props }: CorrectionProps & { days: DayRange }): VNode {
  const [from, setFrom] = useState(days.from);
  const [to, setTo] = useState(days.to);
  return (
    <CorrectionDialog
      {...props}
      title={t('Excuse', '豁免')}
      explanation={t(
        'Excused days keep a streak alive without counting. A mended streak is paid what it missed.',
        '豁免的日期不计入签到天数，但连签不会中断；接上的连签会补发应得的奖励。',
      )}
      write={async (notes) => streakOutcome(await correct(props.subject, '/excuses', { body: { from, to, ...notes } }))}
    >
      <div class="fields">
        <DayField label={t('From', '开始日期')} value={from} onChange={setFrom} />
        <DayField label={t('To', '结束日期')} value={to} onChange={setTo} />
      </div>
    </CorrectionDialog>
  );
}
