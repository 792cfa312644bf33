import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { signOut } from './api.js';
import { Dialog } from './parts/dialog.js';
import { t } from './preferences.js';
import { hasUnsavedEdits } from './programs/edits.js';

/** Signing out drops the changes to programs that are not saved, so it asks first if there are any. */
export function SignOut(): VNode {
  const [isAsking, setAsking] = useState(false);
  const cancel = (): void => setAsking(false);
  return (
    <>
      <button type="button" onClick={() => (hasUnsavedEdits() ? setAsking(true) : signOut())}>
        {t('Sign out', '退出登录')}
      </button>
      {isAsking && (
        <Dialog title={t('Sign out without saving?', '不保存就退出？')} onClose={cancel}>
          <div class="stack">
            <p class="quiet">
              {t('Your changes to programs will be dropped.', '对签到活动的修改尚未保存，退出后将丢失。')}
            </p>
            <div class="row end">
              <button type="button" onClick={cancel}>
                {t('Cancel', '取消')}
              </button>
              <button type="button" class="primary" onClick={signOut}>
                {t('Drop them and sign out', '放弃修改并退出')}
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
