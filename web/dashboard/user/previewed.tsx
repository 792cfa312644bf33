// A correction that shows its dry run first, and is not made if that no longer holds.
import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Refusal, WriteResult } from '../../../src/index.js';
import { type Call, mayHaveBeenStored } from '../../shared/http.js';
import { refusalText } from '../../shared/words.js';
import { Mistake } from '../errors.js';
import { useLoad } from '../load.js';
import { isInDoubtAfter, type Outcome } from '../parts/dialog.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { CorrectionDialog, type CorrectionProps, correct, type Notes } from './correction.js';
import { EffectList, type Preview, readPreview } from './effect.js';

const TYPING_PAUSE_MS = 200;

export interface Write {
  method: 'POST' | 'DELETE';
  /** What follows the user's route. */
  part: string;
  body?: object;
}

interface PreviewedProps extends CorrectionProps {
  title: string;
  explanation: string;
  /** Null while the form is not filled in. */
  write: Write | null;
  withStreak?: boolean;
  /** Words that fit this write better than the usual ones. */
  refusals?: Partial<Record<Refusal, string>>;
  outcomeOf(result: WriteResult): Outcome;
  /** Someone else has changed the user since the dry run. */
  onOutdated?(): void;
  children?: ComponentChildren;
}

function callOf({ method, body }: Write, more: Notes | { dryRun: true }): Call {
  if (method === 'POST') return { method, body: { ...body, ...more } };
  return { method, query: 'dryRun' in more ? { dryRun: 'true' } : { ...more } };
}

export function PreviewedDialog(props: PreviewedProps): VNode {
  const { write, withStreak, refusals, outcomeOf, onOutdated, children, ...dialog } = props;
  const { subject, profile } = props;
  const tryOut = async (): Promise<Preview | null> =>
    write && readPreview(subject, write.part, callOf(write, { dryRun: true }), Object.keys(profile.rules.pools ?? {}));
  const shown = useLoad(tryOut, write, { delayMs: TYPING_PAUSE_MS });
  // After a lost reply the write may be stored already, and only sending it again tells.
  const unanswered = useRef<Write>(null);

  const requireShownEffect = async (): Promise<void> => {
    const now = await tryOut().catch((error: unknown) => {
      // A dry run without a reply must not pass for a write without one.
      if (!mayHaveBeenStored(error)) throw error;
      throw new Mistake('Nothing was done: the server did not answer. Try again.', '未执行：服务器没有响应，请重试。');
    });
    if (JSON.stringify(now?.effect) === JSON.stringify(shown.data?.effect)) return;
    shown.reload();
    onOutdated?.();
    throw new Mistake(
      'Nothing was done: the figures have changed. Check them again.',
      '未执行：数额已有变化，请重新核对。',
    );
  };
  const send = async (write: Write, notes: Notes): Promise<Outcome> => {
    if (!unanswered.current) await requireShownEffect();
    try {
      return outcomeOf(await correct(subject, write.part, callOf(write, notes)));
    } catch (error) {
      unanswered.current = isInDoubtAfter(unanswered.current !== null, error) ? write : null;
      throw error;
    }
  };
  const draw = (preview: Preview): VNode => {
    const { outcome, reason } = preview.effect;
    if (outcome === 'recorded') return <EffectList preview={preview} withStreak={withStreak} />;
    const why = reason
      ? (refusals?.[reason] ?? refusalText(t, reason))
      : t('There is nothing to change.', '没有需要更改的内容。');
    return <p class="notice warn">{why}</p>;
  };
  return (
    <CorrectionDialog
      {...dialog}
      isReady={shown.data?.effect.outcome === 'recorded'}
      write={(notes) => send(unanswered.current ?? (write as Write), notes)}
    >
      {children}
      <div class="preview" aria-live="polite">
        {write && <Loaded load={shown}>{(preview) => preview && draw(preview)}</Loaded>}
      </div>
    </CorrectionDialog>
  );
}
