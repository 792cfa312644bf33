// Undoes a grant, a spend, a task or a purchase, wholly or in part.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { LedgerEntry, Remainder } from '../../../src/index.js';
import { count, instant } from '../format.js';
import { useLoad } from '../load.js';
import { Tabs } from '../parts/fields.js';
import { Failure } from '../parts/states.js';
import { t } from '../preferences.js';
import { AmountField, isAmount } from './amount-field.js';
import { type CorrectionProps, movedOutcome } from './correction.js';
import { Fact } from './effect.js';
import { debitsAndCreditsText, entryName, remainderText } from './entry-words.js';
import { PreviewedDialog } from './previewed.js';
import { readRemainders } from './profile.js';

/** The fields for a part, each with the most that it takes. A task has only its `times`. */
function partsOf({ amounts, times }: Remainder): [name: string, most: number][] {
  return times === null ? Object.entries(amounts) : [['times', times]];
}

/** Null until the fields name a part. */
function partIn(typed: ReadonlyMap<string, string>, remainder: Remainder): object | null {
  // A field goes once a colleague has reversed all of its asset, and what was typed there goes with it.
  const fields = new Map(partsOf(remainder));
  const filled = [...typed].filter(([name, text]) => fields.has(name) && text !== '');
  if (filled.length === 0 || !filled.every(([, text]) => isAmount(text))) return null;
  const numbers = Object.fromEntries(filled.map(([name, text]) => [name, +text]));
  return remainder.times === null ? { amounts: numbers } : numbers;
}

function explanationOf({ kind }: LedgerEntry): string {
  if (kind === 'task')
    return t(
      'The task no longer counts as done, and what that leaves unearned goes back. What the balance lacks becomes a debt.',
      '该任务不再计为完成，并收回相应的奖励。余额不足的部分记为欠款。',
    );
  if (kind === 'grant')
    return t(
      'The grant goes back. What has expired unspent is not charged again, and what the balance lacks becomes a debt.',
      '收回这笔发放。已过期未用的部分不再扣除，余额不足的部分记为欠款。',
    );
  return t(
    'The user gets the cost back, and returns what it bought. With a part, they keep what it bought.',
    '退还消耗，并收回兑换所得。部分冲正只退还消耗，兑换所得由用户保留。',
  );
}

interface ReverseProps extends CorrectionProps {
  entry: LedgerEntry;
  /** As the list showed it. */
  remainder: Remainder;
}

export function ReverseDialog({ entry, remainder: listed, ...props }: ReverseProps): VNode {
  // A colleague may have reversed a part since the list was read.
  const fresh = useLoad(() => readRemainders(props.subject, [entry.id]), null);
  const remainder = fresh.last?.[0] ?? listed;
  const [extent, setExtent] = useState<'whole' | 'part'>('whole');
  const [typed, setTyped] = useState(new Map<string, string>());
  const part = extent === 'whole' ? {} : partIn(typed, remainder);
  const parts = partsOf(remainder);
  const refusals = {
    insufficient_balance: t(
      'The user has used what it bought. You can still refund the cost, as a part.',
      '兑换所得已被使用，无法退回。仍可通过部分冲正退还消耗。',
    ),
    not_reversible: t(
      'It bought a draw, which cannot be returned. You can still refund the cost, as a part.',
      '兑换的抽奖无法退回。仍可通过部分冲正退还消耗。',
    ),
  };
  return (
    <PreviewedDialog
      {...props}
      title={t('Reverse', '冲正')}
      explanation={explanationOf(entry)}
      write={part && { method: 'POST', part: '/reversals', body: { entry: entry.id, ...part } }}
      refusals={refusals}
      outcomeOf={(result) => movedOutcome(result, t('Reversed.', '已冲正。'))}
      onOutdated={fresh.reload}
    >
      <dl class="facts">
        <Fact
          name={entryName(entry)}
          value={debitsAndCreditsText(entry) || t('No change', '余额不变')}
          detail={instant(entry.at, props.profile.status.timeZone)}
        />
        <Fact name={t('Left to reverse', '剩余可冲正')} value={remainderText(remainder)} />
      </dl>
      <Failure error={fresh.error} retry={fresh.reload} />
      {(parts.length > 0 || extent === 'part') && (
        <Tabs<typeof extent>
          label={t('How much', '冲正范围')}
          value={extent}
          options={{ whole: t('All that is left', '剩余全部'), part: t('A part', '部分') }}
          onChange={setExtent}
        />
      )}
      {extent === 'part' && (
        <div class="fields">
          {parts.map(([name, most]) => (
            <AmountField
              key={name}
              label={t(
                `${entry.kind === 'task' ? 'Times' : name} (up to ${count(most)})`,
                `${entry.kind === 'task' ? '次数' : name}（最多 ${count(most)}）`,
              )}
              max={most}
              required={parts.length === 1}
              value={typed.get(name) ?? ''}
              onChange={(text) => setTyped(new Map(typed).set(name, text))}
            />
          ))}
        </div>
      )}
    </PreviewedDialog>
  );
}
