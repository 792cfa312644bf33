// Support's three writes: excuse, grant and revoke.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { WriteResult } from '../../../src/index.js';
import { type Call, Intents } from '../../shared/http.js';
import { dayCount, refusalText } from '../../shared/words.js';
import { api } from '../api.js';
import { useAction } from '../load.js';
import { AmountsInput, parseAmounts } from '../parts/amounts.js';
import { DayInput, Field } from '../parts/fields.js';
import { Dialog } from '../parts/panel.js';
import { Failure } from '../parts/states.js';
import { t } from '../preferences.js';
import { changeText } from './ledger.js';

export interface Correction {
  kind: 'excuse' | 'grant' | 'revoke';
  from: string;
  to: string;
}

// It outlives the dialog, so that a grant whose reply was lost pays once even if it is typed in again.
const intents = new Intents();

export function correctionName(kind: Correction['kind']): string {
  return { excuse: t('Excuse', '豁免'), grant: t('Grant', '发放'), revoke: t('Revoke', '撤销') }[kind];
}

function effectOf({ entry, status }: WriteResult): string {
  const streak = dayCount(t, status.streak);
  return `${t(`Done. The streak is ${streak}.`, `已完成，当前连签 ${streak}。`)} ${entry?.changes.map(changeText).join(', ') ?? ''}`;
}

interface CorrectionProps {
  route: string;
  correction: Correction;
  onClose(): void;
  onDone(message: string): void;
}

export function CorrectionDialog({ route, correction, onClose, onDone }: CorrectionProps): VNode {
  const { kind } = correction;
  const [from, setFrom] = useState(correction.from);
  const [to, setTo] = useState(correction.to);
  const [amounts, setAmounts] = useState('');
  const [text, setText] = useState('');
  const [refusal, setRefusal] = useState('');
  const action = useAction();

  const submit = async (): Promise<void> => {
    const note = text || undefined;
    const calls: Record<Correction['kind'], [string, Call]> = {
      excuse: [`${route}/excuses`, { body: { from, to, note } }],
      grant: [`${route}/grants`, { body: { amounts: parseAmounts(amounts), note } }],
      revoke: [`${route}/check-ins/${from}`, { method: 'DELETE', query: { note } }],
    };
    const [target, call] = calls[kind];
    setRefusal('');
    const result = await intents.run(JSON.stringify(calls[kind]), (headers) => api(target, { ...call, headers }));
    if (result.outcome === 'recorded') onDone(effectOf(result));
    else
      setRefusal(
        result.outcome === 'refused'
          ? refusalText(t, result.reason)
          : t('There was nothing to change.', '没有需要更改的内容。'),
      );
  };
  const explanation = {
    excuse: t(
      'Excused days keep a streak alive without counting. A mended streak is paid what it missed.',
      '豁免的日期不计入签到天数，但连签不会中断；接上的连签会补发应得的奖励。',
    ),
    grant: t('Adds to this user’s balances.', '增加该用户的余额。'),
    revoke: t(
      'Clears the day and takes back what it earned. A make-up’s cost is not returned.',
      '清除当天的记录并收回相应奖励；补签的消耗不予退还。',
    ),
  }[kind];
  const fromLabel = kind === 'revoke' ? t('Day', '日期') : t('From', '开始日期');
  return (
    <Dialog title={correctionName(kind)} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void action.run(submit);
        }}
      >
        <p class="quiet">{explanation}</p>
        <div class="fields">
          {kind === 'grant' ? (
            <Field label={t('Amounts', '数量与资产')}>
              <AmountsInput label={t('Amounts', '数量与资产')} required value={amounts} onChange={setAmounts} />
            </Field>
          ) : (
            <Field label={fromLabel}>
              <DayInput label={fromLabel} value={from} onChange={setFrom} />
            </Field>
          )}
          {kind === 'excuse' && (
            <Field label={t('To', '结束日期')}>
              <DayInput label={t('To', '结束日期')} value={to} onChange={setTo} />
            </Field>
          )}
        </div>
        <Field label={t('Note for the ledger', '备注（记入流水）')}>
          <input maxLength={1000} value={text} onInput={(event) => setText(event.currentTarget.value)} />
        </Field>
        <Failure error={action.error} />
        {refusal && (
          <p class="notice bad" role="alert">
            {refusal}
          </p>
        )}
        <div class="row end">
          <button type="button" onClick={onClose}>
            {t('Cancel', '取消')}
          </button>
          <button type="submit" class="primary" aria-disabled={action.busy}>
            {correctionName(kind)}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
