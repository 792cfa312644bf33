// Loading, empty, failed and not allowed.
import type { ComponentChildren, VNode } from 'preact';
import type { Role } from '../../../src/index.js';
import { useCaller } from '../catalog.js';
import { explain, type PlaceOf } from '../errors.js';
import type { Load } from '../load.js';
import { language, t } from '../preferences.js';

const ROLES: Role[] = ['read', 'write', 'admin'];

export type Tone = 'good' | 'warn' | 'bad';

export function Notice({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

/** A sentence of the server's, which is English. In Chinese it is there for whoever asks. */
export function ServerText({ children }: { children: string }): VNode {
  if (language === 'en') return <span>{children}</span>;
  return (
    <details>
      <summary>技术详情（英文）</summary>
      <span lang="en">{children}</span>
    </details>
  );
}

interface FailureProps {
  error: Error | undefined;
  placeOf?: PlaceOf;
  retry?(): void;
}

export function Failure({ error, placeOf, retry }: FailureProps): VNode | null {
  if (!error) return null;
  const { headline, cause, english } = explain(error, placeOf);
  return (
    <Notice tone="bad">
      <div>
        <b>{headline}</b> {cause} {english && <ServerText>{english}</ServerText>}
      </div>
      {retry && (
        <button type="button" onClick={retry}>
          {t('Try again', '重试')}
        </button>
      )}
    </Notice>
  );
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="empty">{children}</p>;
}

export function Loading(): VNode {
  return (
    <p class="empty skeleton" aria-busy="true">
      {t('Loading…', '加载中…')}
    </p>
  );
}

interface LoadedProps<Data> {
  load: Load<Data>;
  placeOf?: PlaceOf;
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ load, placeOf, children }: LoadedProps<Data>): VNode {
  if (load.error) return <Failure error={load.error} placeOf={placeOf} retry={load.reload} />;
  return load.data === undefined ? <Loading /> : <div class="stack">{children(load.data)}</div>;
}

/** Whether the operator's key has this role or a higher one. */
export function useMay(needs: Role): boolean {
  return ROLES.indexOf(useCaller().role) >= ROLES.indexOf(needs);
}

/** Says why the buttons near it are disabled, if they are. `what` is the subject of a sentence, such as "Saving". */
export function NeedsRole({ needs, what }: { needs: Role; what: string }): VNode | null {
  const { role } = useCaller();
  if (useMay(needs)) return null;
  return (
    <p class="quiet">
      {t(
        `${what} takes a key with the role ${needs}. This one has the role ${role}.`,
        `${what}需要 ${needs} 角色的密钥，当前密钥的角色是 ${role}。`,
      )}
    </p>
  );
}
