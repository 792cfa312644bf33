import type { VNode } from 'preact';
import { useCatalog } from '../catalog.js';
import { refresh } from '../load.js';
import { DeleteDialog } from '../parts/delete.js';
import { useDialogs } from '../parts/dialog.js';
import { Panel, Table } from '../parts/panel.js';
import { NeedsRole, useMay } from '../parts/states.js';
import { t } from '../preferences.js';

/** Events and tags come into being by their first use, so a misspelt one stays until it is deleted. */
export function EventsAndTags(): VNode {
  const { sources, tags } = useCatalog();
  const mayDelete = useMay('admin', 'everywhere');
  const dialogs = useDialogs(refresh);
  const names = [
    ...sources.flatMap(({ name, kind }) => (kind === 'event' ? { name, kind } : [])),
    ...tags.map((name) => ({ name, kind: 'tag' as const })),
  ];
  const title = t('Events and tags', '事件与标签');
  return (
    <Panel title={title}>
      <NeedsRole needs="admin" reach="everywhere" what={t('Deleting', '删除')} />
      {dialogs.view}
      <div class="short-list">
        <Table
          label={title}
          head={[t('Name', '名称'), t('Kind', '类型'), t('Actions', '操作')]}
          numbersFrom={2}
          rows={names.map(({ name, kind }) => [
            name,
            kind === 'tag' ? t('Tag', '标签') : t('Event', '事件'),
            <button
              key={`${kind} ${name}`}
              type="button"
              class="plain"
              disabled={!mayDelete}
              aria-label={t(`Delete ${name}`, `删除 ${name}`)}
              onClick={() => dialogs.open((props) => <DeleteDialog {...props} kind={kind} name={name} />)}
            >
              {t('Delete', '删除')}
            </button>,
          ])}
          empty={t('This key reaches no event or tag.', '当前密钥下没有可见的事件或标签。')}
        />
      </div>
    </Panel>
  );
}
