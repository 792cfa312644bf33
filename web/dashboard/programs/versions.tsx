import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ProgramInfo, ProgramRules, ProgramVersion } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { instant } from '../format.js';
import { useLoad } from '../load.js';
import { Dialog } from '../parts/dialog.js';
import { Pager } from '../parts/pager.js';
import { Note, Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Change, ChangesTable, changesBetween, namesOf } from './changes.js';
import { draftOf } from './draft.js';

const PAGE_SIZE = 10;
const MOST_NAMES = 4;

function VersionDialog({ version, changes, onClose }: { version: number; changes: Change[]; onClose(): void }): VNode {
  return (
    <Dialog title={t(`What version ${version} changed`, `第 ${version} 版的改动`)} onClose={onClose}>
      <div class="stack">
        <ChangesTable changes={changes} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            {t('Close', '关闭')}
          </button>
        </div>
      </div>
    </Dialog>
  );
}

interface VersionsProps {
  program: ProgramInfo;
  /** Absent while the form has changes, which another version would replace. */
  onLoad?(rules: ProgramRules): void;
}

export function Versions({ program: { id, version: latest }, onLoad }: VersionsProps): VNode {
  const [skipped, setSkipped] = useState(0);
  // One more than is shown, to tell what the last of them changed.
  const query = { limit: PAGE_SIZE + 1, before: latest + 1 - skipped };
  const load = useLoad(() => api<ProgramVersion[]>(path`programs/${id}/versions`, { query }), [id, query]);
  const title = t('Versions', '版本历史');
  const [shown, setShown] = useState<{ version: number; changes: Change[] }>();
  const rowOf = ({ version, updatedAt, actor, rules }: ProgramVersion, before: ProgramVersion | undefined) => {
    const changes = changesBetween(draftOf(before?.rules ?? {}), draftOf(rules));
    return [
      version,
      instant(updatedAt),
      <Note key="actor">{actor ?? '–'}</Note>,
      <Note key="changes">{before ? namesOf(changes, MOST_NAMES) || '–' : t('Created', '创建')}</Note>,
      <>
        <button
          type="button"
          class="plain"
          aria-label={t(`Show version ${version}`, `查看第 ${version} 版`)}
          onClick={() => setShown({ version, changes })}
        >
          {t('Show', '查看')}
        </button>
        {version < latest && (
          <button
            type="button"
            class="plain"
            aria-disabled={!onLoad}
            aria-label={t(`Load version ${version}`, `载入第 ${version} 版`)}
            onClick={() => onLoad?.(rules)}
          >
            {t('Load', '载入')}
          </button>
        )}
      </>,
    ];
  };
  return (
    <Panel
      title={title}
      hint={
        onLoad
          ? t(
              'Load puts an earlier version in the form. Saving it makes a new one.',
              '“载入”会把旧版本填入表单，保存后成为新版本。',
            )
          : t(
              'To load an earlier version, save or discard your changes first.',
              '如需载入旧版本，请先保存或放弃当前修改。',
            )
      }
      actions={
        latest > PAGE_SIZE && (
          <Pager
            onNewer={skipped > 0 ? () => setSkipped(skipped - PAGE_SIZE) : undefined}
            onOlder={latest - skipped > PAGE_SIZE ? () => setSkipped(skipped + PAGE_SIZE) : undefined}
          />
        )
      }
    >
      <Loaded load={load}>
        {(versions) => (
          <Table
            label={title}
            head={['#', t('When', '时间'), t('By', '操作人'), t('Changed', '改动'), t('Actions', '操作')]}
            numbersFrom={4}
            rows={versions.slice(0, PAGE_SIZE).map((version, index) => rowOf(version, versions[index + 1]))}
          />
        )}
      </Loaded>
      {shown && <VersionDialog {...shown} onClose={() => setShown(undefined)} />}
    </Panel>
  );
}
