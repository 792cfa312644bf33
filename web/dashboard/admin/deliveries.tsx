import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { FailedDelivery, Health, WebhookEvent } from '../../../src/index.js';
import { api } from '../api.js';
import { count, instant } from '../format.js';
import { refresh, useAction } from '../load.js';
import { Note, Panel, Table, UserLink } from '../parts/panel.js';
import { Empty, Failure, NeedsRole, useMay } from '../parts/states.js';
import { t } from '../preferences.js';

export const DELIVERIES_SHOWN = 100;
const WATCH_MS = 1500;

interface DeliveriesProps {
  health: Health;
  /** The failed deliveries, with one extra to tell that there are more. Null if they could not be read. */
  failed: FailedDelivery<WebhookEvent>[] | null;
  /** A retry empties the list of failures at once, but its events may fail again when they are sent. */
  isRetrying: boolean;
  onRetried(): void;
}

function emptyText({ health: { webhooks }, failed, isRetrying }: DeliveriesProps): string {
  if (!failed || !webhooks) return t('The deliveries cannot be read.', '无法读取投递记录。');
  const waiting = count(webhooks.pending + webhooks.givenUp);
  if (isRetrying)
    return t(
      `Sending again. How that went is not known yet for: ${waiting}.`,
      `正在重新投递，还有 ${waiting} 条结果未知。`,
    );
  if (waiting !== '0')
    return t(`No failure is known. Still to be delivered: ${waiting}.`, `暂未发现失败，还有 ${waiting} 条等待投递。`);
  return t('No delivery has failed.', '没有失败的投递。');
}

export function Deliveries(props: DeliveriesProps): VNode {
  const { health, failed, isRetrying, onRetried } = props;
  const mayRetry = useMay('admin');
  const retry = useAction();
  useEffect(() => {
    const watch = isRetrying ? setInterval(refresh, WATCH_MS) : undefined;
    return () => clearInterval(watch);
  }, [isRetrying]);
  const listed = failed?.slice(0, DELIVERIES_SHOWN) ?? [];
  // A subscriber that was disabled has no failed deliveries, and a retry enables it.
  const hasWork = listed.length > 0 || health.problems.some(({ code }) => code === 'webhooks_failing');
  // Events are held when the database seems to be a copy. A retry would send them all, which is too risky for one click.
  const isHeld = health.problems.some(({ code }) => code === 'webhooks_held');
  const total = count(Math.max(failed?.length ?? 0, (health.webhooks?.failing ?? 0) + (health.webhooks?.givenUp ?? 0)));
  const title = t('Failed webhooks', '投递失败的 Webhook');
  return (
    <Panel
      title={title}
      actions={
        <button
          type="button"
          disabled={!mayRetry || isHeld}
          aria-disabled={retry.busy || !hasWork}
          onClick={() => hasWork && retry.run(() => api('deliveries/retry', { body: {} }).then(onRetried))}
        >
          {t('Retry all now', '立即全部重试')}
        </button>
      }
    >
      <NeedsRole needs="admin" what={t('Retrying', '重试')} />
      <Failure error={retry.error} />
      {isHeld && (
        <p class="quiet">
          {t(
            'This database may be a copy, so only the command line or the API can retry.',
            '该数据库可能是副本，只能通过命令行或 API 重试。',
          )}
        </p>
      )}
      {failed && failed.length > listed.length && (
        <p class="quiet">
          {t(
            `These are the first ${listed.length} of at least ${total}. A retry sends them all.`,
            `至少有 ${total} 条，这里只列出前 ${listed.length} 条。重试会处理全部。`,
          )}
        </p>
      )}
      {listed.length === 0 ? (
        <Empty>{emptyText(props)}</Empty>
      ) : (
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
          rows={listed.map(({ subscriber, event, error, nextAttemptAt, attempts }) => [
            subscriber,
            event.type,
            <UserLink
              key="user"
              user={event.data.user}
              program={event.type === 'erase' ? undefined : event.data.program}
            />,
            <Note key="error">{error}</Note>,
            nextAttemptAt ? instant(nextAttemptAt, health.timeZone) : t('Given up', '已放弃'),
            attempts,
          ])}
        />
      )}
    </Panel>
  );
}
