// Loading, empty, failed and not allowed.
import type { ComponentChildren, VNode } from 'preact';
import type { Role } from '../../../src/index.js';
import { useCaller } from '../catalog.js';
import { explain } from '../errors.js';
import { listed } from '../format.js';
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

/** A message from the server, which is in English. A Chinese page folds it away under "technical details". */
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
  retry?(): void;
}

export function Failure({ error, retry }: FailureProps): VNode | null {
  if (!error) return null;
  const { headline, cause, english } = explain(error);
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
  children(data: Data): ComponentChildren;
}

export function Loaded<Data>({ load, children }: LoadedProps<Data>): VNode {
  if (load.error) return <Failure error={load.error} retry={load.reload} />;
  return load.data === undefined ? <Loading /> : <div class="stack">{children(load.data)}</div>;
}

/** `everywhere` is for what all programs share, which a key that is limited to some of them does not reach. */
type Reach = 'program' | 'everywhere';

/** Whether the operator's key has this role or a higher one, and reaches all programs if that is needed. */
export function useMay(needs: Role, reach: Reach = 'program'): boolean {
  const { role, programs } = useCaller();
  return ROLES.indexOf(role) >= ROLES.indexOf(needs) && (reach === 'program' || programs === null);
}

interface NeedsRoleProps {
  needs: Role;
  reach?: Reach;
  /** The subject of a sentence, such as "Saving". */
  what: string;
}

/** Says why the buttons near it are disabled, if they are. */
export function NeedsRole({ needs, reach, what }: NeedsRoleProps): VNode | null {
  const { role, programs } = useCaller();
  const [hasRole, may] = [useMay(needs), useMay(needs, reach)];
  if (may) return null;
  const limit = listed(programs ?? []);
  return (
    <p class="quiet">
      {hasRole
        ? t(
            `${what} takes a key for all programs. This one is limited to ${limit}.`,
            `${what}需要不限活动的密钥，当前密钥仅限 ${limit}。`,
          )
        : t(
            `${what} takes a key with the role ${needs}. This one has the role ${role}.`,
            `${what}需要 ${needs} 角色的密钥，当前密钥的角色是 ${role}。`,
          )}
    </p>
  );
}
