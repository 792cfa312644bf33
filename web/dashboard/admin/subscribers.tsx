import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Subscriber } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { eventTypes } from '../event-types.js';
import { instant, listed } from '../format.js';
import { useLoad } from '../load.js';
import { type DialogProps, done, type Outcome, useDialogs, WriteDialog } from '../parts/dialog.js';
import { Checkboxes, TextField } from '../parts/fields.js';
import { Note, Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { actor, t } from '../preferences.js';
import { type Secret, SecretNotice } from './secret.js';

interface EndpointProps extends DialogProps {
  /** Absent for a new one. */
  present?: Subscriber;
  onMade(secret: Secret): void;
}

function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}

function EndpointDialog({ present, onMade, onClose }: EndpointProps): VNode {
  const [name, setName] = useState(present?.name ?? '');
  const [url, setUrl] = useState(present?.url ?? '');
  const [types, setTypes] = useState(present?.types ?? []);
  // By this secret the server tells a new subscriber that is sent again, after a lost reply, from another of that name.
  const [asNew] = useState(() => !present && { ifNew: true, secret: newSecret() });
  const write = async (): Promise<Outcome> => {
    const body = { url, types: types.length > 0 ? types : null, actor: actor(), ...asNew };
    const { secret } = await api<{ secret: string }>(path`webhooks/${name}`, { method: 'PUT', body });
    if (!present) onMade({ name: t('The signing secret', '签名密钥'), value: secret });
    return done(t(`Saved ${name}.`, `已保存 ${name}。`));
  };
  return (
    <WriteDialog
      title={present ? t(`Change ${name}`, `修改 ${name}`) : t('New subscriber', '新建订阅方')}
      explanation={t(
        'Events are signed, and sent to this address until it accepts them.',
        '事件经签名后发往该地址，失败时会自动重试。',
      )}
      verb={t('Save', '保存')}
      write={write}
      onClose={onClose}
    >
      {!present && <TextField label={t('Name', '名称')} required value={name} onChange={setName} />}
      <TextField label={t('Address', '地址')} type="url" required value={url} onChange={setUrl} />
      <Checkboxes
        label={t(
          'Events (none picked: all but opening balances and lost streaks)',
          '事件（不选则为期初余额和连签中断以外的全部事件）',
        )}
        value={types}
        options={eventTypes()}
        onChange={setTypes}
      />
    </WriteDialog>
  );
}

function RemoveDialog({ name, onClose }: DialogProps & { name: string }): VNode {
  return (
    <WriteDialog
      title={t(`Remove ${name}`, `删除 ${name}`)}
      explanation={t('The events that it has not received yet are dropped.', '尚未送达的事件将被丢弃。')}
      verb={t('Remove', '删除')}
      isRepeatable={false}
      write={() =>
        api(path`webhooks/${name}`, { method: 'DELETE', query: { actor: actor() } }).then(() =>
          done(t(`Removed ${name}.`, `已删除 ${name}。`)),
        )
      }
      onClose={onClose}
    />
  );
}

export function SubscribersPage(): VNode {
  const load = useLoad(() => api<Subscriber[]>('webhooks'), null, { live: true });
  const dialogs = useDialogs(load.reload);
  const [secret, setSecret] = useState<Secret>();
  const edit = (present?: Subscriber): void =>
    dialogs.open((props) => <EndpointDialog {...props} present={present} onMade={setSecret} />);
  const title = t('Who gets the events', '事件订阅方');
  const rowOf = (subscriber: Subscriber): (VNode | string)[] => {
    const { name, url, types, disabledAt } = subscriber;
    return [
      name,
      <Note key="url">{url ?? t('A handler in the library', '代码中的处理函数')}</Note>,
      <Note key="types">
        {types
          ? listed(types.map((type) => eventTypes()[type]))
          : t('All but opening balances and lost streaks', '期初余额和连签中断以外的全部事件')}
      </Note>,
      disabledAt ? (
        <span class="warn">
          {t(`Disabled since ${instant(disabledAt)}: it answered 410`, `因返回 410，自 ${instant(disabledAt)} 起停用`)}
        </span>
      ) : (
        t('Enabled', '已启用')
      ),
      <>
        {url && (
          <button
            type="button"
            class="plain"
            aria-label={t(`Change ${name}`, `修改 ${name}`)}
            onClick={() => edit(subscriber)}
          >
            {t('Change', '修改')}
          </button>
        )}
        <button
          type="button"
          class="plain"
          aria-label={t(`Remove ${name}`, `删除 ${name}`)}
          onClick={() => dialogs.open((props) => <RemoveDialog {...props} name={name} />)}
        >
          {t('Remove', '删除')}
        </button>
      </>,
    ];
  };
  return (
    <>
      {dialogs.view}
      <SecretNotice secret={secret} onHide={() => setSecret(undefined)} />
      <Panel
        title={title}
        hint={t('Failed deliveries are listed under Health.', '投递失败的记录见“运行状态”。')}
        actions={
          <button type="button" onClick={() => edit()}>
            {t('New subscriber', '新建订阅方')}
          </button>
        }
      >
        <Loaded load={load}>
          {(subscribers) => (
            <Table
              label={title}
              head={[
                t('Name', '名称'),
                t('Address', '地址'),
                t('Events', '事件'),
                t('State', '状态'),
                t('Actions', '操作'),
              ]}
              numbersFrom={4}
              rows={subscribers.map(rowOf)}
              empty={t('Nobody has subscribed.', '还没有订阅方。')}
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
