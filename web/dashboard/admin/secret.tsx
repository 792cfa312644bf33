import type { VNode } from 'preact';
import { Notice } from '../parts/states.js';
import { t } from '../preferences.js';

export interface Secret {
  name: string;
  value: string;
}

/** Shows a new key or secret, which the server gives only this once. */
export function SecretNotice({ secret, onHide }: { secret: Secret | undefined; onHide(): void }): VNode | null {
  if (!secret) return null;
  return (
    <Notice tone="warn">
      <label class="field grow">
        <b>
          {t(`${secret.name}: copy it now. It is not shown again.`, `${secret.name}：请立即复制，之后不会再显示。`)}
        </b>
        <input readOnly value={secret.value} onFocus={(event) => event.currentTarget.select()} />
      </label>
      <button type="button" onClick={onHide}>
        {t('Hide', '隐藏')}
      </button>
    </Notice>
  );
}
