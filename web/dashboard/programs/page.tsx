import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ProgramInfo } from '../../../src/index.js';
import { ApiError, path } from '../../shared/http.js';
import { api } from '../api.js';
import { useCatalog, useSource } from '../catalog.js';
import { useAction, useLoad } from '../load.js';
import { Select } from '../parts/fields.js';
import { Empty, Failure, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { draftOf, rulesOf } from './draft.js';
import { Preview } from './preview.js';
import { RulesFields } from './rules-fields.js';

const NEW_RULES: ProgramInfo['rules'] = { rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }] };

interface EditorProps {
  /** Absent for a new program. */
  program?: ProgramInfo;
  onSaved(id: string): void;
}

function Editor({ program, onSaved }: EditorProps): VNode {
  const isAdmin = useCatalog().role === 'admin';
  // The version that the draft grew from. Only that one may be replaced.
  const [base, setBase] = useState(program);
  const [id, setId] = useState(program?.id ?? '');
  const [draft, setDraft] = useState(() => draftOf(program?.rules ?? NEW_RULES));
  const action = useAction();
  const adopt = (latest: ProgramInfo): void => {
    setBase(latest);
    setDraft(draftOf(latest.rules));
    onSaved(latest.id);
  };
  const save = async (): Promise<void> => {
    const headers: Record<string, string> = base ? { 'if-match': `"${base.version}"` } : { 'if-none-match': '*' };
    adopt(await api<ProgramInfo>(path`programs/${id}`, { method: 'PUT', body: rulesOf(draft), headers }));
  };
  const isChanged = !base || JSON.stringify(draft) !== JSON.stringify(draftOf(base.rules));
  const isStale = action.error instanceof ApiError && action.error.status === 412;
  const state = isChanged
    ? t('Not saved yet. Changes apply from then on, never to the past.', '尚未保存。修改只对之后生效，不影响已有记录。')
    : t('Saved', '已保存');
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(save);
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
              onInput={(event) => setId(event.currentTarget.value)}
            />
          )}
          <span class="quiet grow" role="status">
            {isAdmin ? state : t('Saving takes an admin key.', '保存需要管理员密钥。')}
          </span>
          <button type="submit" class="primary" disabled={!isAdmin || !isChanged} aria-disabled={action.busy}>
            {t('Save', '保存')}
          </button>
        </div>
        {isStale ? (
          <div class="notice bad" role="alert">
            <b>
              {base
                ? t('Not saved: someone else has saved a newer version.', '未保存：其他人已保存了更新的版本。')
                : t('Not saved: a program with this id exists.', '未保存：已有同名活动。')}
            </b>
            <button
              type="button"
              onClick={() => action.run(async () => adopt(await api<ProgramInfo>(path`programs/${id}`)))}
            >
              {t('Drop my changes and load it', '放弃我的修改并载入')}
            </button>
          </div>
        ) : (
          <Failure error={action.error} />
        )}
      </div>
      <div class="columns editor">
        <div class="stack">
          <RulesFields draft={draft} onChange={setDraft} />
        </div>
        <Preview draft={draft} />
      </div>
    </form>
  );
}

export function ProgramsPage(): VNode {
  const { name } = useSource('program');
  const isNew = param('new') !== undefined;
  const load = useLoad(() => api<ProgramInfo[]>('programs'), null);
  const show = (program: string): void => setParams({ program, new: undefined });
  const onSaved = (id: string): void => {
    show(id);
    load.reload();
  };
  return (
    <Loaded load={load}>
      {(programs) => {
        const program = programs.find(({ id }) => id === name);
        return (
          <>
            <div class="row filters">
              {!isNew && (
                <Select
                  label={t('Program', '签到活动')}
                  value={name}
                  options={programs.map(({ id }) => id)}
                  onChange={show}
                />
              )}
              <button type="button" onClick={() => setParams({ new: isNew ? undefined : '1' })}>
                {isNew ? t('Back to the programs', '返回已有活动') : t('New program', '新建活动')}
              </button>
            </div>
            {isNew && <Editor onSaved={onSaved} />}
            {!isNew && program && <Editor key={name} program={program} onSaved={onSaved} />}
            {!isNew && !program && !load.loading && <Empty>{t('There is no such program.', '该活动不存在。')}</Empty>}
          </>
        );
      }}
    </Loaded>
  );
}
