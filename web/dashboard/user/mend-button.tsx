import type { VNode } from 'preact';
import type { DayRange } from '../../shared/days.js';
import { rangeText } from '../format.js';
import { useMay } from '../parts/states.js';
import { t } from '../preferences.js';

export function MendButton({ days, onMend }: { days: DayRange; onMend(days: DayRange): void }): VNode {
  return (
    <button
      type="button"
      class="plain"
      disabled={!useMay('write')}
      aria-label={t(`Mend ${rangeText(days)}`, `修复 ${rangeText(days)}`)}
      onClick={() => onMend(days)}
    >
      {t('Mend', '修复')}
    </button>
  );
}
