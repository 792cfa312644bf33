import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DayField } from '../parts/fields.js';
import { t } from '../preferences.js';
import { type CorrectionProps, streakOutcome } from './correction.js';
import { PreviewedDialog } from './previewed.js';

export function RevokeDialog({ day: suggested, ...props }: CorrectionProps & { day: string }): VNode {
  const [day, setDay] = useState(suggested);
  return (
    <PreviewedDialog
      {...props}
      title={t('Revoke', '撤销')}
      explanation={t(
        'Clears the day and takes back what it earned. A make-up’s cost is not returned.',
        '清除当天的记录并收回相应奖励；补签的消耗不予退还。',
      )}
      write={{ method: 'DELETE', part: `/check-ins/${day}` }}
      withStreak
      outcomeOf={streakOutcome}
    >
      <DayField label={t('Day', '日期')} value={day} onChange={setDay} />
    </PreviewedDialog>
  );
}
