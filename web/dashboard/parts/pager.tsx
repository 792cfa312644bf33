import type { VNode } from 'preact';
import { t } from '../preferences.js';

interface PagerProps {
  /** Each is absent where the list ends. */
  onNewer?(): void;
  onOlder?(): void;
}

/** The buttons only look disabled, because a button that is really disabled would lose the focus while a page loads. */
export function Pager({ onNewer, onOlder }: PagerProps): VNode {
  return (
    <>
      <button type="button" aria-disabled={!onNewer} onClick={onNewer}>
        {t('Newer', '较新')}
      </button>
      <button type="button" aria-disabled={!onOlder} onClick={onOlder}>
        {t('Older', '较早')}
      </button>
    </>
  );
}
