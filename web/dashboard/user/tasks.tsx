// How far a user is with each task, and towards each guaranteed prize.
import type { VNode } from 'preact';
import type { TaskRule } from '../../../src/index.js';
import { amountsList, count } from '../format.js';
import { useLoad } from '../load.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Profile, readGuarantees, type Subject } from './profile.js';

function paymentText({ give, every = 1 }: TaskRule): string {
  const amounts = amountsList(give);
  if (every === 1) return t(`${amounts} each time`, `每次 ${amounts}`);
  return t(`${amounts} for every ${count(every)}`, `每 ${count(every)} 次 ${amounts}`);
}

function leftText(left: number | null): string {
  return left === null ? t('No limit', '不限') : count(left);
}

export function hasTasksOrGuarantees({ status, rules }: Profile): boolean {
  return Boolean(rules.tasks?.length) || status.guarantees.length > 0;
}

/** A guarantee holds only while its prize is in stock, which the status does not tell. */
function Guarantees({ subject }: { subject: Subject }): VNode {
  const load = useLoad(() => readGuarantees(subject), null, { live: true });
  const title = t('Guaranteed prizes', '保底奖品');
  return (
    <Panel
      title={title}
      hint={t(
        'A guarantee holds only while the user can still win the prize.',
        '奖品已抽完或该用户已达上限时，保底不生效。',
      )}
    >
      <Loaded load={load}>
        {(guarantees) => (
          <Table
            label={title}
            head={[
              t('Pool', '奖池'),
              t('Prize', '奖品'),
              t('Draws to go, at most', '距保底还需抽几次'),
              t('Left for this user', '还可抽中'),
            ]}
            numbersFrom={2}
            rows={guarantees.map(({ pool, prize, within, left }) => [
              pool,
              prize,
              left === 0 ? '–' : count(within),
              leftText(left),
            ])}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function TasksAndGuarantees({ subject, profile }: { subject: Subject; profile: Profile }): VNode {
  if (!hasTasksOrGuarantees(profile))
    return <Empty>{t('This program has no tasks and no guaranteed prize.', '该活动没有任务，也没有保底奖品。')}</Empty>;
  const { status, rules } = profile;
  const tasks = t('Tasks', '任务');
  const payments = new Map(rules.tasks?.map((task) => [task.id, paymentText(task)]));
  return (
    <>
      {payments.size > 0 && (
        <Panel
          title={tasks}
          hint={t('Those that can be done today, in their present period.', '今天可做的任务，及其本周期内的进度。')}
        >
          <Table
            label={tasks}
            head={[
              t('Task', '任务'),
              t('Pays', '奖励'),
              t('Period ends', '周期截止'),
              t('Done', '完成次数'),
              t('Payments made', '已奖励次数'),
              t('Payments left', '剩余奖励次数'),
            ]}
            numbersFrom={3}
            rows={status.tasks.map(({ id, done, paid, left, until }) => [
              id,
              payments.get(id),
              until ?? t('Never', '长期'),
              count(done),
              count(paid),
              leftText(left),
            ])}
            empty={t('No task can be done today.', '今天没有可做的任务。')}
          />
        </Panel>
      )}
      {status.guarantees.length > 0 && <Guarantees subject={subject} />}
    </>
  );
}
