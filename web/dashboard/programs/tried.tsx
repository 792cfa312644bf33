import type { ComponentChildren, VNode } from 'preact';
import type { Load } from '../load.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { useMarks } from './marks.js';

/** What the server made of the edited rules, or null while they have a typo. Their faults are shown in the form, and not again here. */
export function Tried<Data>({
  load,
  children,
}: {
  load: Load<Data | null>;
  children(data: Data): ComponentChildren;
}): VNode {
  const { problems } = useMarks();
  const toMend = <Empty>{t('Mend the marked fields to see this.', '修正标出的字段后即可查看。')}</Empty>;
  if (load.error && problems.length > 0) return toMend;
  return <Loaded load={load}>{(data) => (data === null ? toMend : children(data))}</Loaded>;
}
