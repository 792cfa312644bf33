// <daybit-tasks>
import type { Status } from '../../../src/index.js';
import { controllerOf } from '../controller.js';
import { Reader } from '../state/reader.js';
import { Session } from '../state/session.js';

class TasksReader extends Reader {
  protected async load(): Promise<{ status: Status }> {
    return { status: await this.client.status() };
  }
}

class TasksSession extends Session {
  readonly reader = new TasksReader(this.client, this.store);
}

export const tasks = controllerOf({
  css: '',
  open: (settings) => new TasksSession(settings),
  view: ({ state }, wording) => (
    <ul class="card" part="card" lang={wording.language}>
      {state.snapshot?.status.tasks.map(({ id }) => (
        <li key={id}>{wording.task(id)}</li>
      ))}
    </ul>
  ),
});
