import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { api } from '../api.js';
import { actor, t } from '../preferences.js';
import { type DialogProps, done, type Outcome, WriteDialog } from './dialog.js';
import { TextField } from './fields.js';

interface DeleteProps extends DialogProps {
  kind: 'program' | 'event' | 'tag';
  name: string;
  onDeleted?(): void;
}

/** The operator types the name again, as the API asks. */
export function DeleteDialog({ kind, name, onDeleted, onClose }: DeleteProps): VNode {
  const [confirm, setConfirm] = useState('');
  const write = async (): Promise<Outcome> => {
    await api(`${kind}s/${encodeURIComponent(name)}`, { method: 'DELETE', query: { confirm, actor: actor() } });
    onDeleted?.();
    return done(t(`Deleted ${name}.`, `已删除 ${name}。`));
  };
  const explanation = {
    program: t(
      'Its days, balances, ledger, boards and books go for good. To retire it and keep them, give it a last day.',
      '该活动的签到记录、余额、流水、榜单和账目将被永久删除。如果只想停用，请改为设置结束日期。',
    ),
    event: t('All its days go for good.', '该事件的全部记录将被永久删除。'),
    tag: t(
      'It is taken from every user, and boosts that name it stop applying.',
      '将从所有用户身上移除该标签，依赖它的加成也随之失效。',
    ),
  }[kind];
  return (
    <WriteDialog
      title={t(`Delete ${name}`, `删除 ${name}`)}
      explanation={explanation}
      verb={t('Delete', '删除')}
      isReady={confirm === name}
      isRepeatable={false}
      write={write}
      onClose={onClose}
    >
      <TextField
        label={t('Type its name again', '请再次输入名称')}
        required
        autocomplete="off"
        value={confirm}
        onChange={setConfirm}
      />
    </WriteDialog>
  );
}
