import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { mayHaveBeenStored } from '../../shared/http.js';
import { Mistake } from '../errors.js';
import { useLoad } from '../load.js';
import type { Outcome } from '../parts/dialog.js';
import { DayField } from '../parts/fields.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { CorrectionDialog, type CorrectionProps, correct, type Notes, streakOutcome } from './correction.js';
import { EffectList, readEffect } from './effect.js';

export function RevokeDialog({ day: suggested, ...props }: CorrectionProps & { day: string }): VNode {
  const { subject } = props;
  const [day, setDay] = useState(suggested);
  const tryOut = () => readEffect(subject, `/check-ins/${day}`, { method: 'DELETE', query: { dryRun: 'true' } });
  const shown = useLoad(tryOut, day);
  // After a lost reply the day may be clear already, and only sending it again tells.
  const unansweredDay = useRef<string>(null);
  const write = async (notes: Notes): Promise<Outcome> => {
    if (unansweredDay.current !== day && JSON.stringify(await tryOut()) !== JSON.stringify(shown.data)) {
      shown.reload();
      throw new Mistake(
        'Nothing was revoked: the figures have changed. Check them again.',
        '未撤销：数额已有变化，请重新核对。',
      );
    }
    try {
      return streakOutcome(await correct(subject, `/check-ins/${day}`, { method: 'DELETE', query: { ...notes } }));
    } catch (error) {
      if (mayHaveBeenStored(error)) unansweredDay.current = day;
      throw error;
    }
  };
  return (
    <CorrectionDialog
      {...props}
      title={t('Revoke', '撤销')}
      explanation={t(
        'Clears the day and takes back what it earned. A make-up’s cost is not returned.',
        '清除当天的记录并收回相应奖励；补签的消耗不予退还。',
      )}
      isReady={shown.data !== undefined && !shown.data.refusal}
      write={write}
    >
      <DayField label={t('Day', '日期')} value={day} onChange={setDay} />
      <Loaded load={shown}>{(effect) => <EffectList effect={effect} withStreak />}</Loaded>
    </CorrectionDialog>
  );
}
