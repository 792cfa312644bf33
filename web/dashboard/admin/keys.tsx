import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ApiKey, NewApiKey, Role } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { useCaller, useCatalog } from '../catalog.js';
import { instant, listed } from '../format.js';
import { useLoad } from '../load.js';
import { type DialogProps, done, type Outcome, useDialogs, WriteDialog } from '../parts/dialog.js';
import { Checkboxes, DAY, SelectField, TextField } from '../parts/fields.js';
import { Note, Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { actor, t } from '../preferences.js';
import { type Secret, SecretNotice } from './secret.js';

function NewKeyDialog({ onClose, onMade }: DialogProps & { onMade(secret: Secret): void }): VNode {
  const [label, setLabel] = useState('');
  const [role, setRole] = useState<Role>('read');
  const [programs, setPrograms] = useState<string[]>([]);
  const [lastDay, setLastDay] = useState('');
  const offered = useCatalog().sources.flatMap(({ name, kind }) => (kind === 'program' ? name : []));
  const write = async (): Promise<Outcome> => {
    // In the browser's zone, in which the list shows it.
    const expiresAt = lastDay ? new Date(`${lastDay}T23:59:59`).toISOString() : undefined;
    const body = { role, label, programs: programs.length > 0 ? programs : undefined, expiresAt, actor: actor() };
    const { key } = await api<NewApiKey>('keys', { body });
    onMade({ name: t('The new key', '新密钥'), value: key });
    return done(t(`Made the key ${label}.`, `已创建密钥 ${label}。`));
  };
  return (
    <WriteDialog
      title={t('New key', '新建密钥')}
      explanation={t('Give each person and each server a key of their own.', '请为每个人、每个服务分别创建密钥。')}
      verb={t('Create', '创建')}
      isRepeatable={false}
      write={write}
      onClose={onClose}
    >
      <TextField label={t('Label', '名称')} required maxLength={200} value={label} onChange={setLabel} />
      <SelectField<Role>
        label={t('Role', '角色')}
        value={role}
        options={{
          read: t('read: can look', 'read：只能查看'),
          write: t('write: can also change days and balances', 'write：还可更改签到记录和余额'),
          admin: t('admin: can do everything', 'admin：全部权限'),
        }}
        onChange={setRole}
      />
      <Checkboxes
        label={t('Only these programs (none picked: all)', '仅限活动（不选则不限）')}
        value={programs}
        options={offered}
        onChange={setPrograms}
      />
      <TextField
        {...DAY}
        label={t('Works through (empty: no end)', '有效期至（留空则长期有效）')}
        value={lastDay}
        onChange={setLastDay}
      />
    </WriteDialog>
  );
}

function RevokeKeyDialog({ apiKey: { id, label }, onClose }: DialogProps & { apiKey: ApiKey }): VNode {
  const name = label || id;
  const isOwn = useCaller().id === id;
  return (
    <WriteDialog
      title={t(`Revoke ${name}`, `吊销 ${name}`)}
      explanation={t('It stops working within about a second, for good.', '该密钥将在约一秒内失效，且无法恢复。')}
      verb={t('Revoke', '吊销')}
      write={() =>
        api(path`keys/${id}`, { method: 'DELETE', query: { actor: actor() } }).then(() =>
          done(t(`Revoked ${name}.`, `已吊销 ${name}。`)),
        )
      }
      onClose={onClose}
    >
      {isOwn && <p class="notice warn">{t('You are signed in with this key.', '你正在使用这个密钥登录。')}</p>}
    </WriteDialog>
  );
}

function endOf({ expiresAt }: ApiKey): VNode | string {
  if (!expiresAt) return '–';
  if (Date.parse(expiresAt) > Date.now()) return instant(expiresAt);
  return <span class="warn">{t(`Ended ${instant(expiresAt)}`, `已于 ${instant(expiresAt)} 到期`)}</span>;
}

export function KeysPage(): VNode {
  const load = useLoad(() => api<ApiKey[]>('keys'), null, { live: true });
  const dialogs = useDialogs(load.reload);
  const [secret, setSecret] = useState<Secret>();
  const title = t('API keys', 'API 密钥');
  const stateOf = (key: ApiKey): VNode | string =>
    key.revokedAt ? (
      t(`Revoked ${instant(key.revokedAt)}`, `已于 ${instant(key.revokedAt)} 吊销`)
    ) : (
      <button
        type="button"
        class="plain"
        aria-label={t(`Revoke ${key.label || key.id}`, `吊销 ${key.label || key.id}`)}
        onClick={() => dialogs.open((props) => <RevokeKeyDialog {...props} apiKey={key} />)}
      >
        {t('Revoke', '吊销')}
      </button>
    );
  return (
    <>
      {dialogs.view}
      <SecretNotice secret={secret} onHide={() => setSecret(undefined)} />
      <Panel
        title={title}
        hint={t('A key that is set in DAYBIT_API_KEY is not listed.', '通过 DAYBIT_API_KEY 设置的密钥不在此列。')}
        actions={
          <button type="button" onClick={() => dialogs.open((props) => <NewKeyDialog {...props} onMade={setSecret} />)}>
            {t('New key', '新建密钥')}
          </button>
        }
      >
        <Loaded load={load}>
          {(keys) => (
            <Table
              label={title}
              head={[
                t('Label', '名称'),
                'ID',
                t('Role', '角色'),
                t('Programs', '活动范围'),
                t('Made', '创建时间'),
                t('Ends', '到期时间'),
                t('State', '状态'),
              ]}
              numbersFrom={6}
              rows={keys
                .toReversed()
                .map((key) => [
                  <Note key="label">{key.label}</Note>,
                  key.id,
                  key.role,
                  key.programs ? listed(key.programs) || t('None', '无') : t('All', '不限'),
                  instant(key.createdAt),
                  endOf(key),
                  stateOf(key),
                ])}
              empty={t('There are no keys.', '还没有密钥。')}
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
