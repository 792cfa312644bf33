import type { VNode } from 'preact';
import { UserLink } from '../parts/panel.js';
import { Notice } from '../parts/states.js';
import { t } from '../preferences.js';
import type { Seen } from './profile.js';

/** Warns of a likely typo. Every id has a status, so a mistyped one shows another user rather than an error. */
export function IdWarning({ user, seen }: { user: string; seen: Seen }): VNode | null {
  const trimmed = user.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, '');
  if (seen === 'here' && trimmed === user) return null;
  const texts = {
    here: '',
    merged: t(
      'This user was part of a merge, and has nothing left here. The audit list names both sides.',
      '该用户参与过合并，在此已没有记录。合并双方可在“审计”中查到。',
    ),
    not_here: t(
      'This user has nothing in this program. Ids are compared exactly, case included.',
      '该用户在此活动中没有任何记录。ID 需完全一致，区分大小写。',
    ),
    elsewhere: t('This user has nothing in this program.', '该用户在此活动中没有任何记录。'),
    never: t(
      'This user has never been seen. Ids are compared exactly, case included.',
      '从未见过该用户。ID 需完全一致，区分大小写。',
    ),
  };
  return (
    <Notice tone="warn">
      <p>
        <b>{texts[seen]}</b>{' '}
        {trimmed !== user && trimmed && (
          <>
            {t(
              'The id begins or ends with a space or an invisible character. Without it: ',
              '该 ID 的首尾带有空格或不可见字符。去掉后为：',
            )}
            <UserLink user={trimmed} />
          </>
        )}
      </p>
    </Notice>
  );
}
