// The part that a site's own server would play for the sample page.
import type { FastifyInstance } from 'fastify';
import { sendPage } from '../../http/pages.js';
import type { Daybit } from '../../index.js';
import { VISITOR } from './visitor.js';

interface TaskRequest {
  Params: { task: string };
  Headers: { 'idempotency-key'?: string };
  Body?: { times?: number };
}

export function addSampleRoutes(app: FastifyInstance, daybit: Daybit): void {
  const open = { config: { access: 'public' as const } };
  app.get('/demo', open, (_request, reply) => sendPage(reply, 'sample.html'));
  // A site would issue this for whoever is signed in.
  app.get('/demo-token', open, () =>
    daybit.tokens.issue({
      user: VISITOR,
      programs: ['daily', 'festival', 'study'],
      can: ['read', 'check_in', 'progress', 'make_up', 'buy'],
    }),
  );
  // No token can report a task. A site would do so once it has seen the deed, and the demo takes the page's word.
  app.post<TaskRequest>('/demo-tasks/:task', open, ({ params, headers, body }) =>
    daybit
      .program('daily')
      .completeTask(VISITOR, params.task, { times: body?.times, idempotencyKey: headers['idempotency-key'] }),
  );
}
