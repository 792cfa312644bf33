import type { VNode } from 'preact';
import type { SourceInfo } from '../../../src/index.js';
import { useCatalog, useSource } from '../catalog.js';
import { refresh, useLoad } from '../load.js';
import { DeleteDialog } from '../parts/delete.js';
import { type Dialogs, useDialogs } from '../parts/dialog.js';
import { SourceSelect } from '../parts/fields.js';
import { Failure, Loading, useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { Editor } from './editor.js';
import { discard, readProgram } from './edits.js';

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
