import { Webhook } from 'standardwebhooks';
import { expect } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { rowsFor, scenariosOn } from '../support/scenario.js';
import { onStorages, open, query, TWO_PER_ENGINE } from '../support/storage.js';
import { until } from '../support/until.js';

onStorages(TWO_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);
  const undelivered = ({ database }) =>
    query(database, 'SELECT slot FROM daybit_deliveries').then(({ length }) => length);

  scenario(
    'G7: each entry arrives signed, under its own id, from any number of workers',
    {},
    async ({ daybit, p, options }) => {
      await p.checkIn('before anyone subscribed');
      expect(await undelivered(options)).toBe(0);
      const receiver = await startReceiver();
      const { secret } = await daybit.webhooks.put('points', { url: receiver.url });
      await expect(daybit.webhooks.handle('points', () => {})).rejects.toThrow(/is that of a webhook/);
      await p.importDays(rowsFor({ quiet: ['2025-01-01'] }));
      const results = await Promise.all(Array.from({ length: 150 }, (_, index) => p.checkIn(`u${index}`)));
      for (const process of [daybit, await open(options)]) process.startWorker();
      await until(async () => (await undelivered(options)) === 0, 30_000);

      const events = new Map(
        receiver.received.map(({ headers, body }) => [
          headers['webhook-id'],
          new Webhook(secret).verify(body, headers),
        ]),
      );
      const expected = results.map(({ entry, status }) => [
        entry.id,
        { type: 'check_in', timestamp: entry.at, data: { program: 'p', user: status.user, entry, streak: 1 } },
      ]);
      expect(events).toEqual(new Map(expected));
      expect(await daybit.webhooks.list()).toEqual([{ name: 'points', url: receiver.url, types: null }]);
    },
  );

  scenario(
    'a failing endpoint is tried again, given up, listed and retried, and holds up no other',
    {},
    async ({ daybit, p, options }) => {
      const [failing, silent, handled] = [await startReceiver(), await startReceiver(), []];
      [failing.status, silent.status] = [500, null];
      await daybit.webhooks.put('failing', { url: failing.url });
      await daybit.webhooks.put('silent', { url: silent.url });
      const throwsOnce = (event) => {
        if (handled.push(event.data.entry.id) === 1) throw new Error('not yet');
      };
      await daybit.webhooks.handle('grants', throwsOnce, { types: ['grant'] });
      daybit.startWorker({ webhookRetryDelaysMs: [0, 10], webhookTimeoutMs: 1500 });
      const { entry } = await p.grant('u', { points: 1 });

      const [failed] = await until(
        () => daybit.webhooks.failed({ subscriber: 'failing' }).then((list) => list[0]?.nextAttemptAt === null && list),
        30_000,
      );
      expect(failed).toMatchObject({
        id: entry.id,
        attempts: 3,
        error: 'The endpoint answered 500.',
        event: { data: { entry } },
      });
      failing.status = 204;
      expect(await daybit.webhooks.retry({ subscriber: 'failing', id: entry.id })).toEqual({ retried: 1 });
      await p.checkIn('u');
      await until(
        async () => (await daybit.webhooks.failed({ subscriber: 'silent' }))[0]?.error.includes('No answer'),
        30_000,
      );
      await daybit.webhooks.remove('silent');
      await until(async () => (await undelivered(options)) === 0, 30_000);
      expect(
        failing.received.filter(({ headers }) => headers['webhook-id'] === entry.id).map(({ status }) => status),
      ).toEqual([500, 500, 500, 204]);
      expect(handled).toEqual([entry.id, entry.id]);
    },
  );
});
