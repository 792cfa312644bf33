import type { VNode } from 'preact';
import type { FailedDelivery, Health } from '../../../src/index.js';
import { api } from '../api.js';
import { useCatalog } from '../catalog.js';
import { count, instant } from '../format.js';
import { useAction, useLoad } from '../load.js';
import { Panel, Table, UserLink } from '../parts/panel.js';
import { Empty, Failure, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const REFRESH = { everyMs: 10_000 };
const WORRYING_LAG_SECONDS = 60;

type State = 'good' | 'warn' | 'bad' | 'off';
type Line = [name: string, state: State, detail: string];

function Lines({ title, lines }: { title: string; lines: Line[] }): VNode {
  const names = {
    good: t('Fine', '正常'),
    warn: t('Needs a look', '需关注'),
    bad: t('Down', '故障'),
    off: t('Not in use', '未启用'),
  };
  return (
    <Panel title={title}>
      <dl class="lines">
        {lines.map(([name, state, detail]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="quiet">{detail}</dd>
            <dd class={`state ${state}`}>{names[state]}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

function storageLines({ sql, redis, archive }: Health): Line[] {
  const engine = { sqlite: 'SQLite', mysql: 'MySQL', postgres: 'PostgreSQL' }[sql.engine];
  const bypassed = redis?.ok && !redis.trusted ? t(' · reads go to SQL for now', ' · 读请求暂由 SQL 承担') : '';
  const archived = archive.through
    ? t(`Through ${archive.through}`, `已归档至 ${archive.through}`)
    : t('Nothing archived yet', '尚未归档');
  const due =
    archive.lagMonths > 0 ? t(` · months waiting: ${archive.lagMonths}`, ` · ${archive.lagMonths} 个月待归档`) : '';
  return [
    [engine, sql.ok ? 'good' : 'bad', sql.error ?? sql.address],
    redis
      ? ['Redis', redis.ok ? (redis.trusted ? 'good' : 'warn') : 'bad', (redis.error ?? redis.address) + bypassed]
      : ['Redis', 'off', t('SQL answers everything', '全部读写由 SQL 承担')],
    [t('Archive', '归档'), archive.lagMonths > 0 ? 'warn' : 'good', archived + due],
  ];
}

function lagLines({ outbox, queue, webhooks, redis }: Health): Line[] {
  const line = (
    name: string,
    waiting: number | undefined,
    lagSeconds = 0,
    stuck = 0,
    stuckText = t('given up', '条已放弃'),
  ): Line => {
    if (waiting === undefined) return [name, 'bad', t('Cannot be read', '无法读取')];
    const lag = count(Math.round(lagSeconds));
    const detail = t(`${count(waiting)} waiting · ${lag} s behind`, `${count(waiting)} 条待处理 · 延迟 ${lag} 秒`);
    const failed = stuck > 0 ? ` · ${count(stuck)} ${stuckText}` : '';
    return [name, stuck > 0 || lagSeconds > WORRYING_LAG_SECONDS ? 'warn' : 'good', detail + failed];
  };
  const intake = t('Intake queue', '签到队列');
  return [
    line(t('Boards and reports', '榜单与报表'), outbox?.rows, outbox?.lagSeconds),
    redis
      ? line(intake, queue?.waiting, queue?.lagSeconds, queue?.setAside, t('set aside', '条已搁置'))
      : [intake, 'off', t('Needs Redis', '需要 Redis')],
    line(t('Webhooks', 'Webhook'), webhooks?.pending, webhooks?.lagSeconds, webhooks?.givenUp),
  ];
}

function FailedDeliveries({ timeZone }: { timeZone: string }): VNode {
  const load = useLoad(() => api<FailedDelivery[]>('deliveries/failed'), null, REFRESH);
  const retry = useAction();
  const isAdmin = useCatalog().role === 'admin';
  const title = t('Failed webhooks', '投递失败的 Webhook');
  return (
    <Panel
      title={title}
      actions={
        <button
          type="button"
          disabled={!isAdmin || !load.data?.length}
          onClick={() => retry.run(() => api('deliveries/retry', { body: {} }).then(load.reload))}
        >
          {t('Retry all now', '立即全部重试')}
        </button>
      }
    >
      <Failure error={retry.error} />
      <Loaded load={load}>
        {(deliveries) =>
          deliveries.length > 0 ? (
            <Table
              label={title}
              head={[
                t('Subscriber', '订阅方'),
                t('Event', '事件'),
                t('User', '用户'),
                t('Error', '错误'),
                t('Next attempt', '下次重试'),
                t('Attempts', '尝试次数'),
              ]}
              numbersFrom={5}
              rows={deliveries.map(({ id, subscriber, event, error, nextAttemptAt, attempts }) => [
                subscriber,
                event.type,
                <UserLink key={id} user={event.data.user} program={event.data.program} />,
                <span key={id} class="note">
                  {error}
                </span>,
                nextAttemptAt ? instant(nextAttemptAt, timeZone) : t('Given up', '已放弃'),
                attempts,
              ])}
            />
          ) : (
            <Empty>{t('No delivery has failed.', '没有失败的投递。')}</Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function HealthPage(): VNode {
  const load = useLoad(() => api<Health>('health'), null, REFRESH);
  return (
    <Loaded load={load}>
      {(health) => (
        <>
          <div class={health.ok ? 'notice good' : 'notice bad'} role="status">
            <b>
              {health.ok
                ? t('Check-ins are being recorded.', '签到服务运行正常。')
                : t('Check-ins cannot be recorded.', '当前无法记录签到。')}
            </b>
            <span>
              {t('Users: ', '用户数：')}
              {count(health.users)} · {health.timeZone}
            </span>
          </div>
          <div class="columns">
            <Lines title={t('Storage', '存储')} lines={storageLines(health)} />
            <Lines title={t('Lags', '延迟')} lines={lagLines(health)} />
          </div>
          <FailedDeliveries timeZone={health.timeZone} />
        </>
      )}
    </Loaded>
  );
}
