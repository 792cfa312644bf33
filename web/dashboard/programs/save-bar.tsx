// What stays in view above the form: the state of the edit, and the buttons that end it.
import type { VNode } from 'preact';
import type { ProgramInfo } from '../../../src/index.js';
import { Failure, NeedsRole, Notice, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Change, changesBetween, namesOf, overlapping, someOf } from './changes.js';
import type { Check } from './check.js';
import { Input } from './controls.js';
import { draftOf } from './draft.js';
import { discard, type Edit, isChanged, keep, movedOnto } from './edits.js';
import { labels } from './labels.js';
import { ProblemsAt, show, useMarks } from './marks.js';
import { nameOfPlace, PROGRAM_ID, type Problem } from './problems.js';

const MOST_NAMES = 3;

function stateText(edit: Edit, problems: Problem[], changes: Change[]): string {
  const wrong = someOf([...new Set(problems.map(({ place }) => nameOfPlace(edit.draft, place)))], MOST_NAMES);
  if (wrong) return t(`To mend: ${wrong}`, `需要修正：${wrong}`);
  if (!isChanged(edit)) return t('Saved', '已保存');
  const changed = namesOf(changes, MOST_NAMES);
  return changed ? t(`Not saved yet: ${changed}`, `尚未保存：${changed}`) : t('Not saved yet', '尚未保存');
}

/** The buttons that end an edit go with it, so the focus moves to the one that stays. */
function thenFocusSave(work: () => void): () => void {
  return () => {
    work();
    show('save');
  };
}

/** Someone else has saved a version since the edit began. */
export function Conflict({ edit, newer }: { edit: Edit; newer: ProgramInfo }): VNode {
  const [theirs, moved] = [draftOf(newer.rules), movedOnto(edit, newer)];
  const theirChanges = changesBetween(draftOf(edit.base?.rules ?? {}), theirs);
  const changed = namesOf(theirChanges, 2 * MOST_NAMES);
  const undone = namesOf(overlapping(theirChanges, changesBetween(theirs, moved.draft)), 2 * MOST_NAMES);
  return (
    <div data-place="conflict">
      <Notice tone="bad">
        <div>
          <b>
            {t(
              `Your changes are not saved: someone else has saved version ${newer.version}.`,
              `你的修改尚未保存：其他人已保存了第 ${newer.version} 版。`,
            )}
          </b>
          <p>
            {changed && t(`They changed: ${changed}. `, `对方修改了：${changed}。`)}
            {t(
              'You can keep yours on top of theirs, and see the result before you save.',
              '可以在对方的版本上保留你的修改，保存前还能再核对一次。',
            )}
          </p>
          {undone && (
            <p>{t(`Yours would then replace theirs in: ${undone}.`, `保留后，对方的这些修改将被覆盖：${undone}。`)}</p>
          )}
        </div>
        <div class="row">
          <button type="button" onClick={thenFocusSave(() => keep(moved))}>
            {t('Keep my changes', '保留我的修改')}
          </button>
          <button type="button" onClick={thenFocusSave(() => discard(edit.id))}>
            {t('Drop my changes', '放弃我的修改')}
          </button>
        </div>
      </Notice>
    </div>
  );
}

function beyondKey({ base, draft }: Edit): string {
  if (!base) return t('Creating this program', '新建该活动');
  return draft.boosts.some(({ tag }) => tag)
    ? t('Adding or changing a boost with a tag', '添加或修改带标签的加成')
    : t('Saving these rules', '保存这些规则');
}

interface SaveBarProps {
  edit: Edit;
  check: Check;
  isBusy: boolean;
  onSave(): void;
}

export function SaveBar({ edit, check, isBusy, onSave }: SaveBarProps): VNode {
  const { problems, changes } = useMarks();
  const { id, base } = edit;
  const isAdmin = useMay('admin');
  const hasChanges = isChanged(edit);
  return (
    <div class="save-bar stack">
      <div class="row">
        {base ? (
          <span class="tag">{t(`Version ${base.version}`, `第 ${base.version} 版`)}</span>
        ) : (
          <span class="program-id" data-place={PROGRAM_ID}>
            <Input
              label={labels().programId}
              placeholder={labels().programId}
              place={PROGRAM_ID}
              value={id}
              onChange={(next) => keep({ ...edit, id: next })}
            />
          </span>
        )}
        <span class={problems.length > 0 ? 'quiet grow bad' : 'quiet grow'} role="status">
          {stateText(edit, problems, changes)}
        </span>
        {hasChanges && (
          <button type="button" onClick={thenFocusSave(() => discard(base?.id))}>
            {t('Discard', '放弃修改')}
          </button>
        )}
        <span data-place="save">
          <button
            type="button"
            class="primary"
            disabled={!isAdmin || check.isBeyondKey}
            aria-disabled={isBusy || !hasChanges}
            onClick={() => hasChanges && onSave()}
          >
            {t('Save', '保存')}
          </button>
        </span>
      </div>
      <ProblemsAt place={PROGRAM_ID} />
      {isAdmin && check.isBeyondKey ? (
        <NeedsRole needs="admin" reach="everywhere" what={beyondKey(edit)} />
      ) : (
        <NeedsRole needs="admin" what={t('Saving or deleting', '保存或删除')} />
      )}
      <Failure error={check.failure} />
    </div>
  );
}
