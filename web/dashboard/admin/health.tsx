import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { FailedDelivery, Health, HealthProblem } from '../../../src/index.js';
import { api } from '../api.js';
import { count } from '../format.js';
import { useLoad } from '../load.js';
import { Panel } from '../parts/panel.js';
import { Loaded, Notice, ServerText } from '../parts/states.js';
import { t } from '../preferences.js';
import { DELIVERIES_SHOWN, Deliveries } from './deliveries.js';

const WORRYING_LAG_SECONDS = 60;

type State = 'good' | 'warn' | 'bad' | 'off' | 'unknown';
type Line = [name: string, state: State, detail: string];

function Lines({ title, lines }: { title: string; lines: Line[] }): VNode {
  const names = {
    good: t('Fine', '正常'),
    warn: t('Needs a look', '需关注'),
    bad: t('Down', '故障'),
    off: t('Not in use', '未启用'),
    unknown: t('Not known yet', '结果未知'),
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
    [engine, sql.ok ? 'good' : 'bad', sql.address],
    redis
      ? ['Redis', redis.ok ? (redis.trusted ? 'good' : 'warn') : 'bad', redis.address + bypassed]
      : ['Redis', 'off', t('SQL answers everything', '全部读写由 SQL 承担')],
    [t('Archive', '归档'), archive.lagMonths > 0 ? 'warn' : 'good', archived + due],
  ];
}

interface Backlog {
  waiting: number;
  lagSeconds: number;
  /** Counts that should be 0, each with the words that follow it. */
  stuck?: [count: number, text: string][];
  isFailing?: boolean;
}

function lagLine(name: string, backlog: Backlog | null): Line {
  if (!backlog) return [name, 'bad', t('Cannot be read', '无法读取')];
  const [waiting, lag] = [count(backlog.waiting), count(Math.round(backlog.lagSeconds))];
  const stuck = (backlog.stuck ?? []).flatMap(([many, text]) => (many > 0 ? `${count(many)} ${text}` : []));
  const needsLook = backlog.isFailing || stuck.length > 0 || backlog.lagSeconds > WORRYING_LAG_SECONDS;
  const detail = [t(`${waiting} waiting · ${lag} s behind`, `${waiting} 条待处理 · 延迟 ${lag} 秒`), ...stuck];
  return [name, needsLook ? 'warn' : 'good', detail.join(' · ')];
}

function lagLines({ outbox, queue, webhooks, redis, problems }: Health, isRetrying: boolean): Line[] {
  const has = (code: HealthProblem['code']): boolean => problems.some((problem) => problem.code === code);
  const queueName = t('Intake queue', '签到队列');
  const [name, state, detail] = lagLine(
    t('Webhooks', 'Webhook'),
    webhooks && {
      waiting: webhooks.pending,
      lagSeconds: webhooks.lagSeconds,
      stuck: [
        [webhooks.failing, t('failing', '条投递失败')],
        [webhooks.givenUp, t('given up', '条已放弃')],
      ],
      isFailing: has('webhooks_failing') || has('webhooks_held'),
    },
  );
  return [
    lagLine(
      t('Boards and reports', '榜单与报表'),
      outbox && { ...outbox, waiting: outbox.rows, isFailing: has('outbox_stuck') },
    ),
    redis
      ? lagLine(queueName, queue && { ...queue, stuck: [[queue.setAside, t('set aside', '条已搁置')]] })
      : [queueName, 'off', t('Needs Redis', '需要 Redis')],
    [name, isRetrying && state === 'good' ? 'unknown' : state, detail],
  ];
}

function problemName(code: HealthProblem['code']): string {
  return {
    worker_down: t(
      'A database worker cannot be reached, so its users cannot check in.',
      '无法连接某个数据库工作节点，该节点上的用户暂时无法签到。',
    ),
    sql_down: t('The database cannot be reached.', '无法连接数据库。'),
    writes_failing: t('Writes are failing.', '写入失败。'),
    clock_wrong: t('This server’s clock is wrong, so it writes nothing.', '本服务器的时钟不准，已停止写入。'),
    lock_held: t('A lock has been held for long.', '有锁被长时间占用。'),
    user_locked: t('A user’s row is locked.', '有用户的数据被锁住。'),
    overloaded: t('The server is overloaded.', '服务过载。'),
    outbox_stuck: t('Boards and reports are behind.', '榜单与报表更新滞后。'),
    recounting: t('Boards are being counted again.', '正在重新统计榜单。'),
    damaged: t('Stored data is damaged.', '存储的数据已损坏。'),
    not_durable: t('A crash of the database can lose check-ins.', '数据库崩溃时可能丢失签到记录。'),
    redis_down: t('Redis is down.', 'Redis 不可用。'),
    no_worker: t('Work is waiting, and no worker takes it.', '有任务在等待，但没有后台进程处理。'),
    webhooks_held: t(
      'Webhooks are held, because this database may be a copy.',
      '该数据库可能是副本，Webhook 已暂停投递。',
    ),
    webhooks_failing: t('Webhooks are failing.', 'Webhook 投递失败。'),
  }[code];
}

function Verdict({ health: { ok, problems, users, timeZone } }: { health: Health }): VNode {
  return (
    <>
      <Notice tone={ok ? 'good' : 'bad'}>
        <b>
          {ok
            ? t('Check-ins are being recorded.', '签到可以正常记录。')
            : t('Check-ins cannot be recorded.', '当前无法记录签到。')}
        </b>
        <span>
          {t('Users: ', '用户数：')}
          {count(users)} · {timeZone}
        </span>
      </Notice>
      {problems.map(({ code, detail }, index) => (
        <Notice key={index} tone="warn">
          <div>
            <b>{problemName(code)}</b> <ServerText>{detail}</ServerText>
          </div>
        </Notice>
      ))}
    </>
  );
}

async function readHealth(): Promise<{ health: Health; failed: FailedDelivery[] | null }> {
  const [health, failed] = await Promise.all([
    api<Health>('health'),
    // Failed deliveries are read from SQL, and this page must still work while SQL is down.
    api<FailedDelivery[]>('deliveries/failed', { query: { limit: DELIVERIES_SHOWN + 1 } }).catch(() => null),
  ]);
  return { health, failed };
}

export function HealthPage(): VNode {
  const load = useLoad(readHealth, null, { live: true });
  const [wasRetried, setRetried] = useState(false);
  const webhooks = load.data?.health.webhooks;
  const isUndecided = !webhooks || webhooks.pending > webhooks.failing;
  const isRetrying = wasRetried && isUndecided;
  useEffect(() => {
    if (!isUndecided) setRetried(false);
  }, [isUndecided]);
  const onRetried = (): void => {
    load.reload();
    setRetried(true);
  };
  return (
    <Loaded load={load}>
      {({ health, failed }) => (
        <>
          <Verdict health={health} />
          <div class="columns">
            <Lines title={t('Storage', '存储')} lines={storageLines(health)} />
            <Lines title={t('Lags', '延迟')} lines={lagLines(health, isRetrying)} />
          </div>
          <Deliveries health={health} failed={failed} isRetrying={isRetrying} onRetried={onRetried} />
        </>
      )}
    </Loaded>
  );
}
