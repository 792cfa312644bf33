import type { VNode } from 'preact';
import type { ProgramInfo, SourceInfo } from '../../../src/index.js';
import { mayHaveBeenStored } from '../../shared/http.js';
import { assetsIn } from '../assets.js';
import { useCatalog, useSource } from '../catalog.js';
import { listed } from '../format.js';
import { refresh, useAction, useLoad } from '../load.js';
import { DeleteDialog } from '../parts/delete.js';
import { type Dialogs, useDialogs } from '../parts/dialog.js';
import { SourceSelect } from '../parts/fields.js';
import { Failure, Loading, NeedsRole, Notice, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { currentPage, param, setParams } from '../route.js';
import { draftOf, rulesIfSound } from './draft.js';
import { discard, type Edit, editOf, isChanged, isConflict, keep, readProgram, save } from './edits.js';
import { EstimatePanel } from './estimate.js';
import { changesBetween, placesIn } from './labels.js';
import { NeverPaysNotice } from './never-pays.js';
import { Preview } from './preview.js';
import { RulesFields } from './rules-fields.js';
import { Versions } from './versions.js';

function stateText(edit: Edit, isSaving: boolean): string {
  if (isSaving) return t('Saving…', '正在保存…');
  if (!isChanged(edit)) return t('Saved', '已保存');
  const rules = rulesIfSound(edit.draft);
  const changes = edit.base && rules && listed(changesBetween(edit.base.rules, rules));
  return changes ? t(`Not saved yet: ${changes}`, `尚未保存：${changes}`) : t('Not saved yet', '尚未保存');
}

/** Warns of assets that are new to the program. Any name makes an asset, so a typo such as "10 point" would make one too. */
function NewAssets({ edit: { base, draft } }: { edit: Edit }): VNode | null {
  const known = assetsIn(base?.rules ?? {});
  const added = listed(assetsIn(rulesIfSound(draft) ?? {}).filter((asset) => !known.includes(asset)));
  if (!base || !added) return null;
  return (
    <p class="quiet warn">
      {t(`New to this program, so check the spelling: ${added}`, `以下是本活动的新资产，请核对拼写：${added}`)}
    </p>
  );
}

function SaveFailure({ edit, error, onDrop }: { edit: Edit; error: Error | undefined; onDrop(): void }): VNode | null {
  if (mayHaveBeenStored(error))
    return (
      <Notice tone="warn">
        {t('Not sure yet whether that was saved. Saving again is safe.', '暂时无法确定是否已保存，可以放心再次保存。')}
      </Notice>
    );
  if (!isConflict(error)) return <Failure error={error} placeOf={placesIn(edit.draft)} />;
  return (
    <Notice tone="bad">
      <b>
        {edit.base
          ? t('Not saved: someone else has saved a newer version.', '未保存：其他人已保存了更新的版本。')
          : t('Not saved: a program with this id exists.', '未保存：已有同名活动。')}
      </b>
      <button type="button" onClick={onDrop}>
        {t('Drop my changes and load it', '放弃我的修改并载入')}
      </button>
    </Notice>
  );
}

interface EditorProps {
  /** Absent for a new one. */
  program?: ProgramInfo;
  /** Whose activity the estimate replays. Absent if there is no program at all. */
  source?: SourceInfo;
}

function Editor({ program, source }: EditorProps): VNode {
  const maySave = useMay('admin');
  const today = source?.today ?? new Date().toISOString().slice(0, 10);
  const action = useAction();
  const edit = editOf(program);
  const { id, draft, base } = edit;
  const show = (): void => {
    // The operator may have gone elsewhere during a slow save.
    if (currentPage() === 'programs' && !base && (param('new') || !source))
      setParams({ program: id, source: undefined, new: undefined });
    refresh();
  };
  const drop = async (): Promise<void> => {
    const latest = await readProgram(id);
    discard(base?.id);
    keep(editOf(latest));
    show();
  };
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (maySave && isChanged(edit)) void action.run(() => save(edit).then(show));
      }}
    >
      <div class="save-bar stack">
        <div class="row">
          {base ? (
            <span class="tag">{t(`Version ${base.version}`, `第 ${base.version} 版`)}</span>
          ) : (
            <input
              required
              aria-label={t('Program id', '活动 ID')}
              placeholder={t('Program id', '活动 ID')}
              value={id}
              onInput={(event) => keep({ ...edit, id: event.currentTarget.value })}
            />
          )}
          <span class="quiet grow" role="status">
            {stateText(edit, action.busy)}
          </span>
          {isChanged(edit) && !action.busy && (
            <button type="button" onClick={() => action.run(async () => discard(base?.id))}>
              {t('Discard', '放弃修改')}
            </button>
          )}
          <button type="submit" class="primary" disabled={!maySave} aria-disabled={action.busy || !isChanged(edit)}>
            {t('Save', '保存')}
          </button>
        </div>
        <NeedsRole needs="admin" what={t('Saving or deleting', '保存或删除')} />
        <NewAssets edit={edit} />
        <SaveFailure edit={edit} error={action.error} onDrop={() => action.run(drop)} />
      </div>
      <div class="columns editor">
        <div class="stack">
          <RulesFields id={id} value={draft} onChange={(next) => keep({ ...edit, draft: next })} />
          {base && (
            <Versions
              program={base}
              onLoad={isChanged(edit) ? undefined : (rules) => keep({ ...edit, draft: draftOf(rules) })}
            />
          )}
        </div>
        <div class="stack beside">
          <NeverPaysNotice draft={draft} />
          {source && <EstimatePanel edit={edit} program={source.name} today={today} />}
          <Preview draft={draft} today={today} />
        </div>
      </div>
    </form>
  );
}

function SavedProgram({ source }: { source: SourceInfo }): VNode {
  const load = useLoad(() => readProgram(source.name), null, { live: true });
  // A failed refresh must not take the form away.
  return (
    <>
      <Failure error={load.error} retry={load.reload} />
      {load.last ? <Editor program={load.last} source={source} /> : !load.error && <Loading />}
    </>
  );
}

function Programs({ open }: Pick<Dialogs, 'open'>): VNode {
  const source = useSource('program');
  const mayDelete = useMay('admin');
  const { name } = source;
  const isNew = param('new') !== undefined;
  const onDeleted = (): void => {
    discard(name);
    setParams({ program: undefined, source: undefined });
  };
  return (
    <>
      <div class="row filters">
        {!isNew && <SourceSelect name="program" />}
        <button type="button" onClick={() => setParams({ new: isNew ? undefined : '1' })}>
          {isNew ? t('Back to the programs', '返回已有活动') : t('New program', '新建活动')}
        </button>
        {!isNew && (
          <button
            type="button"
            disabled={!mayDelete}
            onClick={() =>
              open((props) => <DeleteDialog {...props} kind="program" name={name} onDeleted={onDeleted} />)
            }
          >
            {t('Delete', '删除')}
          </button>
        )}
        <span class="quiet">
          {t('Changes apply from when they are saved, never to the past.', '修改只对保存之后生效，不影响已有记录。')}
        </span>
      </div>
      {isNew ? <Editor source={source} /> : <SavedProgram key={name} source={source} />}
    </>
  );
}

export function ProgramsPage(): VNode {
  const hasPrograms = useCatalog().sources.some(({ kind }) => kind === 'program');
  const dialogs = useDialogs(refresh);
  return (
    <>
      {dialogs.view}
      {hasPrograms ? <Programs open={dialogs.open} /> : <Editor />}
    </>
  );
}
