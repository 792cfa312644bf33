// <daybit-tasks>
import type { VNode } from 'preact';
import type { Status, TaskOffer } from '../../../src/index.js';
import { controllerOf } from '../controller.js';
import { Reader } from '../state/reader.js';
import { Session } from '../state/session.js';
import type { ReadState } from '../state/store.js';
import { Debts } from '../view/debts.js';
import { Icon } from '../view/icon.js';
import { ReadCard } from '../view/read-card.js';
import type { Wording } from '../view/wording.js';
import { Task } from './task.js';
import css from './tasks.css?inline';

interface Snapshot {
  status: Status;
  offers: TaskOffer[];
}

interface State extends ReadState {
  snapshot?: Snapshot;
}

class TasksReader extends Reader<State> {
  protected async load(): Promise<Snapshot> {
    const [status, offers] = await Promise.all([this.client.status(), this.client.tasks()]);
    return { status, offers };
  }
}

class TasksSession extends Session<State> {
  readonly reader = new TasksReader(this.client, this.store);
}

function TaskList({ snapshot: { status, offers }, wording }: { snapshot: Snapshot; wording: Wording }): VNode {
  const { t } = wording;
  const repaidByTasks = status.overpaid.filter(
    ({ rule, asset }) => rule === null && offers.some(({ pays }) => Object.hasOwn(pays, asset)),
  );
  return (
    <>
      <h2 part="title">{t('Tasks', '任务')}</h2>
      {status.blocked && (
        <p class="message bad">
          <Icon name="alert" />
          {t('Tasks are turned off for your account.', '你的账号暂时无法做任务。')}
        </p>
      )}
      <Debts debts={repaidByTasks} wording={wording} />
      {offers.length === 0 ? (
        <p class="empty">{t('There are no tasks right now.', '暂时没有任务。')}</p>
      ) : (
        <ul class="rows">
          {offers.map((offer) => (
            <Task key={offer.id} offer={offer} status={status} wording={wording} />
          ))}
        </ul>
      )}
    </>
  );
}

export const tasks = controllerOf({
  css,
  open: (settings) => new TasksSession(settings),
  view: (session, wording) => (
    <ReadCard
      session={session}
      wording={wording}
      unavailable={wording.t('Tasks are not available right now.', '任务暂时不可用，请稍后再试。')}
    >
      {session.state.snapshot && <TaskList snapshot={session.state.snapshot} wording={wording} />}
    </ReadCard>
  ),
});
