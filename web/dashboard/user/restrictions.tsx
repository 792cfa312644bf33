// Hiding and blocking, which hold in every program.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { done, type Outcome, WriteDialog } from '../parts/dialog.js';
import { actor, t } from '../preferences.js';
import { type CorrectionProps, ReasonField, SubjectLine } from './correction.js';

export type RestrictionChange = 'hide' | 'show' | 'block' | 'unblock';

export function changeName(change: RestrictionChange): string {
  return {
    hide: t('Hide', '隐藏'),
    show: t('Show', '取消隐藏'),
    block: t('Block', '封禁'),
    unblock: t('Unblock', '解封'),
  }[change];
}

export function RestrictionDialog({
  change,
  subject: { user },
  onClose,
}: CorrectionProps & { change: RestrictionChange }): VNode {
  const [reason, setReason] = useState('');
  const explanation = {
    hide: t('Takes the user off every board. All else goes on.', '将该用户从所有榜单中移除，其他功能不受影响。'),
    show: t('Puts the user back on the boards.', '让该用户重新出现在榜单中。'),
    block: t(
      'Hides the user, ends their tokens, and refuses their check-ins, progress, make-ups, tasks, spends and purchases. Nothing is deleted.',
      '隐藏该用户并吊销其令牌，拒绝其签到、进度、补签、任务、消费和兑换。不会删除任何数据。',
    ),
    unblock: t(
      'Lets the user check in and spend again. If they were also hidden, that stays.',
      '恢复该用户的签到和消费。如果此前还被隐藏，则仍保持隐藏。',
    ),
  }[change];
  const write = async (): Promise<Outcome> => {
    const flag = change === 'hide' || change === 'show' ? 'hidden' : 'blocked';
    const method = change === 'hide' || change === 'block' ? 'PUT' : 'DELETE';
    const state = await api<{ hidden: boolean; blocked: boolean }>(path`users/${user}/${flag}`, {
      method,
      query: { actor: actor(), reason: reason.trim() },
    });
    if (state.blocked) return done(t('The user is blocked.', '该用户已被封禁。'));
    return done(
      state.hidden
        ? t('The user is hidden.', '该用户已被隐藏。')
        : t('The user is neither hidden nor blocked.', '该用户已恢复正常。'),
    );
  };
  return (
    <WriteDialog title={changeName(change)} explanation={explanation} write={write} onClose={onClose}>
      <SubjectLine user={user} where={t('in every program', '所有活动')} />
      <ReasonField value={reason} onChange={setReason} />
    </WriteDialog>
  );
}
