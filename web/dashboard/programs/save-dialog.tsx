import type { VNode } from 'preact';
import type { ProgramRules } from '../../../src/index.js';
import { type DialogProps, done, type Outcome, WriteDialog } from '../parts/dialog.js';
import { t } from '../preferences.js';
import { ChangesTable, changesBetween } from './changes.js';
import type { Verdict } from './check.js';
import { draftOf } from './draft.js';
import { isConflict, save } from './edits.js';
import { boardName, taskName } from './labels.js';
import { NewAssets, WarningList, Warnings, warningsOf } from './warnings.js';

interface SaveDialogProps extends DialogProps {
  /** Of a dry run that passed. Exactly these rules are saved. */
  verdict: Verdict & { rules: ProgramRules };
  today: string;
  onSaved(id: string): void;
}

export function SaveDialog({ verdict, today, onSaved, onClose }: SaveDialogProps): VNode {
  const { edit, rules, neverPays = [], restarts = [] } = verdict;
  const { id, draft, base } = edit;
  const write = async (): Promise<Outcome> => {
    try {
      await save(edit, rules);
    } catch (error) {
      if (!isConflict(error)) throw error;
      return { tone: 'bad', text: t('Not saved: someone else was quicker.', '未保存：其他人已抢先保存。') };
    }
    onSaved(id);
    return done(t('Saved', '已保存'));
  };
  return (
    <WriteDialog
      title={base ? t(`Save these changes to ${id}?`, `保存对 ${id} 的修改？`) : t(`Create ${id}?`, `新建活动 ${id}？`)}
      explanation={t(
        'The rules apply to all users as soon as they are saved. What has been paid stays as it is.',
        '规则保存后立即对所有用户生效，已发放的奖励不受影响。',
      )}
      verb={base ? t('Save and apply', '保存并生效') : t('Create', '新建')}
      write={write}
      onClose={onClose}
    >
      <Warnings warnings={warningsOf(draft, neverPays, today)} />
      <WarningList title={t('These start from zero', '以下数据将从零开始')}>
        {restarts.map(({ kind, id: name }) =>
          kind === 'task'
            ? t(`${taskName(name)}: Everyone’s counts start again.`, `${taskName(name)}：所有用户的完成次数将清零。`)
            : t(`${boardName(name)}: It starts empty.`, `${boardName(name)}：从空榜开始统计。`),
        )}
      </WarningList>
      <NewAssets saved={base?.rules} edited={rules} />
      <ChangesTable changes={changesBetween(draftOf(base?.rules ?? {}), draft)} />
    </WriteDialog>
  );
}
