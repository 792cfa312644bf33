import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditAction, AuditPage as AuditEntries, AuditEntry } from '../../../src/index.js';
import { api } from '../api.js';
import { instant } from '../format.js';
import { useLoad } from '../load.js';
import { Pager } from '../parts/pager.js';
import { Note, Panel, Table, UserLink } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const PAGE_SIZE = 50;

function actionName(action: AuditAction): string {
  return {
    program_saved: t('Saved rules', '保存规则'),
    program_deleted: t('Deleted a program', '删除活动'),
    event_deleted: t('Deleted an event', '删除事件'),
    tag_deleted: t('Deleted a tag', '删除标签'),
    key_created: t('Made a key', '创建密钥'),
    key_revoked: t('Revoked a key', '吊销密钥'),
    subscriber_saved: t('Saved a subscriber', '保存订阅方'),
    subscriber_removed: t('Removed a subscriber', '删除订阅方'),
    user_hidden: t('Hid a user', '隐藏用户'),
    user_shown: t('Showed a user again', '取消隐藏用户'),
    user_blocked: t('Blocked a user', '封禁用户'),
    user_unblocked: t('Unblocked a user', '解封用户'),
    user_merged: t('Merged users', '合并用户'),
    user_erased: t('Erased a user', '清除用户'),
    tokens_revoked: t('Ended a user’s tokens', '吊销用户令牌'),
  }[action];
}

function Subject({ entry: { action, subject, into, label } }: { entry: AuditEntry }): VNode {
  if (label)
    return (
      <Note>
        {label} <span class="quiet">{subject}</span>
      </Note>
    );
  if (!/^(user|tokens)_/.test(action)) return <>{subject}</>;
  const user = (id: string | null): VNode =>
    id === null ? (
      <span class="quiet">{t('an erased or unknown user', '已清除或未知的用户')}</span>
    ) : (
      <UserLink user={id} />
    );
  return (
    <>
      {user(subject)}
      {into !== undefined && <> → {user(into)}</>}
    </>
  );
}

export function AuditPage(): VNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const load = useLoad(() => api<AuditEntries>('audit', { query: { limit: PAGE_SIZE, cursor } }), cursor, {
    live: true,
  });
  const next = load.data?.nextCursor;
  const title = t('Who changed what', '操作记录');
  return (
    <Panel
      title={title}
      hint={t('Grants, excuses and revokes are in each user’s ledger.', '发放、豁免和撤销记录在各用户的流水中。')}
      actions={
        <Pager
          onNewer={cursor ? () => setCursors(cursors.slice(0, -1)) : undefined}
          onOlder={next ? () => setCursors([...cursors, next]) : undefined}
        />
      }
    >
      <Loaded load={load}>
        {({ entries }) => (
          <Table
            label={title}
            head={[t('When', '时间'), t('What', '操作'), t('Subject', '对象'), t('By', '操作人'), t('Reason', '原因')]}
            rows={entries.map((entry) => [
              instant(entry.at),
              actionName(entry.action),
              <Subject key="subject" entry={entry} />,
              <Note key="actor">{entry.actor ?? '–'}</Note>,
              entry.reason && <Note key="reason">{entry.reason}</Note>,
            ])}
            empty={t('Nothing has been changed yet.', '还没有任何操作。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}
