// The dialogs that confirm every write which cannot simply be undone.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ApiError, mayHaveBeenStored } from '../../shared/http.js';
import { useAction } from '../load.js';
import { t } from '../preferences.js';
import { Failure, Notice, type Tone } from './states.js';

/** What the page says after a dialog. */
export interface Outcome {
  tone: Tone;
  text: string;
}

export interface DialogProps {
  /** With an outcome, something was or may have been written, and the page must be read again. */
  onClose(outcome?: Outcome): void;
}

export function done(text: string): Outcome {
  return { tone: 'good', text };
}

function unsure(): Outcome {
  const text = t(
    'Not sure yet whether that went through. This page has been read again: look before you repeat it.',
    '暂时无法确定是否已生效。页面已重新读取，请先核对再决定是否重做。',
  );
  return { tone: 'warn', text };
}

export function OutcomeNotice({ outcome }: { outcome: Outcome | undefined }): VNode | null {
  if (!outcome) return null;
  return (
    <div class="outcome" tabIndex={-1}>
      <Notice tone={outcome.tone}>{outcome.text}</Notice>
    </div>
  );
}

/** Focus goes back to the button that opened the dialog or, if that has gone, to what the page says about it. */
function returnFocus(opener: HTMLElement | null): void {
  if (document.querySelector('dialog[open]')) return;
  opener?.focus();
  if (document.activeElement !== document.body) return;
  (document.querySelector<HTMLElement>('.outcome') ?? document.querySelector('h1'))?.focus();
}

/** Open for as long as it is drawn. */
export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    // This waits until the page has been drawn without the dialog.
    return () => void setTimeout(() => returnFocus(opener));
  }, []);
  return (
    <dialog ref={dialog} class="panel" aria-label={props.title} onClose={props.onClose}>
      <h2>{props.title}</h2>
      {props.children}
    </dialog>
  );
}

/** Whether a write may be stored after this error. A retry that is turned away, as by the rate limit, says nothing of the first try. */
export function isInDoubtAfter(wasInDoubt: boolean, error: unknown): boolean {
  return mayHaveBeenStored(error) || (wasInDoubt && error instanceof ApiError);
}

interface WriteDialogProps extends DialogProps {
  title: string;
  explanation: string;
  /** The text of the button that writes. Default: the title. */
  verb?: string;
  /** False while the operator has not been shown what the write will do. */
  isReady?: boolean;
  /** False if sending it a second time would do it a second time. */
  isRepeatable?: boolean;
  /** Makes the write. If it throws, the dialog stays open and shows the error. */
  write(): Promise<Outcome>;
  children?: ComponentChildren;
}

export function WriteDialog(props: WriteDialogProps): VNode {
  const { title, explanation, verb = title, isReady = true, isRepeatable = true, write, onClose, children } = props;
  const action = useAction();
  const [isInDoubt, setInDoubt] = useState(false);
  const send = async (): Promise<void> => {
    try {
      onClose(await write());
    } catch (error) {
      setInDoubt(isInDoubtAfter(isInDoubt, error));
      throw error;
    }
  };
  // Once a write is on its way it cannot be called back, and a changed one would be a second write.
  const isSent = action.busy || isInDoubt;
  const close = (): void => onClose(isSent ? unsure() : undefined);
  const canSend = isInDoubt ? isRepeatable : isReady;
  return (
    <Dialog title={title} onClose={close}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          // The fields are about to be disabled, and would drop the focus.
          event.submitter?.focus();
          if (canSend) void action.run(send);
        }}
      >
        <p class="quiet">{explanation}</p>
        <fieldset class="stack" disabled={isSent}>
          {children}
        </fieldset>
        {action.busy && <p role="status">{t('Sending…', '正在提交…')}</p>}
        {isInDoubt && (
          <Notice tone="warn">
            {t('Not sure yet whether that went through. ', '暂时无法确定是否已生效。')}
            {isRepeatable && t('Sending it again is safe: it happens only once.', '可以放心重新提交，不会重复执行。')}
          </Notice>
        )}
        {!mayHaveBeenStored(action.error) && <Failure error={action.error} />}
        <div class="row end">
          <button type="button" onClick={close}>
            {isSent ? t('Close', '关闭') : t('Cancel', '取消')}
          </button>
          <button
            type="submit"
            class="primary"
            aria-disabled={action.busy || !canSend}
            // The second click of a double click may have been meant for the button that opened the dialog.
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {isInDoubt && isRepeatable ? t('Send again', '重新提交') : verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

export interface Dialogs {
  open(draw: (props: DialogProps) => VNode): void;
  /** The open dialog, and the outcome of the last one. Put it in a part of the page that stays while data is read again. */
  view: VNode;
}

/** A page's dialogs, one at a time. `onWritten` reads the page again. */
export function useDialogs(onWritten: () => void): Dialogs {
  const [opened, setOpened] = useState<{ draw(props: DialogProps): VNode }>();
  const [outcome, setOutcome] = useState<Outcome>();
  const onClose = (next?: Outcome): void => {
    // A write can end after its dialog was closed, and must not close another.
    setOpened((present) => (present === opened ? undefined : present));
    if (!next) return;
    setOutcome(next);
    onWritten();
  };
  return {
    open(draw) {
      setOutcome(undefined);
      setOpened({ draw });
    },
    view: (
      <>
        <OutcomeNotice outcome={outcome} />
        {opened?.draw({ onClose })}
      </>
    ),
  };
}
