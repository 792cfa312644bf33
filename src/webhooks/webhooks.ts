import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import {
  actorField,
  actorOptions,
  expecting,
  failingWith,
  hasAtMost,
  nameField,
  oneOf,
  parse,
  strict,
  wholeNumber,
} from '../input/fields.js';
import { answerTooLarge } from '../plumbing/answer-size.js';
import { groupBy, sum } from '../plumbing/collections.js';
import { invalid, partlyWritten, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { ENTRY_KINDS } from '../rules/entry-kinds.js';
import { insertAudit } from '../sql/audit.js';
import { LIST_SIZE, type Transaction } from '../sql/database.js';
import {
  deleteDeliveries,
  GAVE_UP,
  readFailed,
  readFailedSizes,
  readIdsAfter,
  recordAttempts,
} from '../sql/deliveries.js';
import { inEachPartition } from '../sql/partitions.js';
import {
  deleteSubscriber,
  enableSubscriber,
  endPause,
  forgetSentFrom,
  isHeld,
  type SubscriberRow,
  wantsLostStreaks,
  writeSubscriber,
} from '../sql/subscribers.js';
import { startTask } from '../sql/tasks.js';
import { notFound } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import type { Tasks } from '../store/tasks.js';
import type { Subscriber, WebhookEvent, Webhooks } from './api.js';
import { isErasure } from './erasures.js';
import { isLinkLocal, refuseLinkLocalName } from './link-local.js';

/** The handlers of this process, by subscriber. */
export type Handlers = Map<string, (event: WebhookEvent) => unknown>;

export const eventTypeField = oneOf([...ENTRY_KINDS, 'streak_lost', 'erase']);

// These two messages leave the value out, because it is or may hold a secret.
const aUrl = failingWith(() => [
  'must be an http:// or https:// URL of at most 2,000 characters, without a user or password.',
  { code: 'url' },
]);
const aSecret = { error: 'must be whsec_ followed by 24 to 64 bytes in base64. Leave it out to have one made.' };
const notLinkLocal = { error: 'is a link-local address. Give the address of your own endpoint.' };

function isEndpoint(text: string): boolean {
  const url = hasAtMost(2000, text) && URL.parse(text);
  return !!url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}

const someTypes = expecting('a list of event types, as ["check_in"]');
const types = z.array(eventTypeField, someTypes).min(1, someTypes).max(100, someTypes).nullish();
export const webhookFields = {
  url: z
    .string(aUrl)
    .refine(isEndpoint, aUrl)
    .refine((url) => !isLinkLocal(URL.parse(url)?.hostname ?? ''), notLinkLocal)
    .optional(),
  secret: z
    .string(aSecret)
    .regex(/^whsec_(?:[A-Za-z\d+/]{4}){8,21}(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/, aSecret)
    .optional(),
  types,
};
const webhookOptions = strict({ ...webhookFields, actor: actorField.optional() });
const handlerOptions = strict({ types, actor: actorField.optional() });
const failedOptions = strict({ subscriber: nameField.optional(), limit: wholeNumber(1, limits.pageSize).optional() });
const retryOptions = strict({ subscriber: nameField.optional(), id: nameField.optional() });

function publicPart({ name, url, types, disabledMs }: SubscriberRow): Subscriber {
  const disabled = disabledMs !== null && { disabledAt: new Date(disabledMs).toISOString() };
  return { name, url, types: types && [...types], ...disabled };
}

type Secrets = Pick<SubscriberRow, 'secret' | 'oldSecret' | 'oldSecretUntilMs'>;

const NO_SECRETS: Secrets = { secret: null, oldSecret: null, oldSecretUntilMs: null };

/** A secret that is replaced goes on signing for a while, so that the receiver can change over without a gap. */
function secretsAfterPut({ secret, oldSecret, oldSecretUntilMs }: Secrets, given: string | undefined): Secrets {
  if (secret === null) return { ...NO_SECRETS, secret: given ?? `whsec_${randomBytes(32).toString('base64')}` };
  if (given === undefined || given === secret) return { secret, oldSecret, oldSecretUntilMs };
  return { secret: given, oldSecret: secret, oldSecretUntilMs: Date.now() + limits.oldSecretMs };
}

export function createWebhooks(store: Store, tasks: Tasks, handlers: Handlers): Webhooks {
  const { db, location, catalogs, nowMs, onError } = store;

  async function subscribe(
    name: string,
    actor: string | undefined,
    make: (present?: SubscriberRow) => Omit<SubscriberRow, 'sentFrom'>,
  ): Promise<SubscriberRow> {
    parse(nameField, name, 'name');
    const saved = await catalogs.change((tx, { subscribers, written, config }) => {
      const present = subscribers.find((subscriber) => subscriber.name === name);
      if (!present && subscribers.length >= limits.subscribers)
        throw invalid(`There are ${limits.subscribers} subscribers already. Remove one first.`);
      // A program that saves its subscribers at each start must not make a copy send their events.
      const row = { ...make(present), sentFrom: present?.sentFrom ?? null };
      // A handler is subscribed again with each start of its process.
      if (isDeepStrictEqual(row, present)) return row;
      writeSubscriber(tx, row);
      insertAudit(tx, { atMs: nowMs(), actor, action: 'subscriber_saved', name });
      if (wantsLostStreaks(row) && !subscribers.some(wantsLostStreaks))
        for (const program of written.keys()) startTask(tx, 'file_streaks', program, config + 1);
      return row;
    });
    if (wantsLostStreaks(saved)) await tasks.begin('file_streaks');
    return saved;
  }

  /** The one that is named, or all. */
  async function namesOf(name: string | undefined): Promise<string[]> {
    const names = (await catalogs.latest()).subscribers.map((subscriber) => subscriber.name);
    if (name !== undefined && !names.includes(name)) throw notFound('subscriber', name, names);
    return name === undefined ? names : [name];
  }

  /** Changes a subscriber's deliveries that have had so many attempts, a page to a transaction. Gives how many. */
  async function changeEach(
    name: string,
    attempts: number,
    change: (tx: Transaction, ids: string[]) => void,
    only?: string,
  ): Promise<number> {
    let changed = 0;
    await inEachPartition(db, async (own) => {
      for (let after: string | undefined = ''; after !== undefined; ) {
        const page: string[] = await readIdsAfter(own, name, attempts, after, LIST_SIZE);
        const ids = page.filter((id) => id === (only ?? id));
        if (ids.length > 0) await own.transaction(async (tx) => change(tx, ids));
        changed += ids.length;
        after = page.at(-1);
      }
    });
    return changed;
  }

  return {
    async put(name, options) {
      const given = parse(webhookOptions, options, 'options');
      if (given.url) await refuseLinkLocalName(new URL(given.url).hostname);
      const row = await subscribe(name, given.actor, (present) => {
        const { url = present?.url, types = present?.types ?? null, secret } = given;
        if (!url) throw invalid(`There is no endpoint ${quote(name)} yet. Give its url.`);
        return { name, url, types, ...secretsAfterPut(present ?? NO_SECRETS, secret), disabledMs: null };
      });
      return { ...publicPart(row), secret: row.secret as string };
    },

    async handle(name: string, handler: (event: never) => unknown, options: unknown = {}) {
      if (typeof handler !== 'function') throw invalid('handler must be a function that takes an event.');
      const { types = null, actor } = parse(handlerOptions, options, 'options');
      const row = await subscribe(name, actor, (present) => {
        if (present?.url)
          throw invalid(`name ${quote(name)} is that of a webhook. Choose another, or remove it first.`);
        return { name, url: null, types, ...NO_SECRETS, disabledMs: null };
      });
      handlers.set(name, handler as (event: WebhookEvent) => unknown);
      return publicPart(row);
    },

    list: async () => (await catalogs.latest()).subscribers.map(publicPart),

    async remove(name, options = {}) {
      const { actor } = parse(actorOptions, options, 'options');
      await namesOf(parse(nameField, name, 'name'));
      const dropDeliveries = (): Promise<number> =>
        changeEach(name, 0, (tx, ids) => {
          deleteDeliveries(tx, name, ids);
          if (ids.some(isErasure)) store.wiper.noteEraseEvents(tx);
        });
      // The backlog goes while the subscriber can still be named, so that a removal that is cut short can be run again.
      await dropDeliveries().catch((error) => {
        throw partlyWritten(error);
      });
      await catalogs.change((tx) => {
        deleteSubscriber(tx, name);
        insertAudit(tx, { atMs: nowMs(), actor, action: 'subscriber_removed', name });
      });
      handlers.delete(name);
      // For those that came meanwhile. The subscriber is gone, whatever becomes of them.
      await dropDeliveries().catch(onError);
    },

    async failed(options = {}) {
      const { subscriber, limit = 100 } = parse(failedOptions, options, 'options');
      const sizes = await Promise.all((await namesOf(subscriber)).map((name) => readFailedSizes(db, name, limit)));
      const first = sizes
        .flat()
        .sort((a, b) => a.dueMs - b.dueMs)
        .slice(0, limit);
      if (sum(first.map(({ bytes }) => bytes)) > limits.answerBytes) throw answerTooLarge('Give a lower limit.');
      const rows = await Promise.all(
        [...groupBy(first, (row) => row.subscriber)].map(([name, { length }]) => readFailed(db, name, length)),
      );
      return rows
        .flat()
        .sort((a, b) => a.dueMs - b.dueMs)
        .map((row) => ({
          subscriber: row.subscriber,
          id: row.entryId,
          attempts: row.attempts,
          error: row.lastError ?? '',
          nextAttemptAt: row.dueMs === GAVE_UP ? null : new Date(row.dueMs).toISOString(),
          event: JSON.parse(row.body),
        }));
    },

    async retry(options = {}) {
      const { subscriber, id } = parse(retryOptions, options, 'options');
      let retried = 0;
      const released: string[] = [];
      for (const name of await namesOf(subscriber)) {
        const changed = await changeEach(
          name,
          1,
          (tx, ids) => recordAttempts(tx, name, ids, { dueMs: Date.now(), attempts: 0, lastError: null }),
          id,
        );
        retried += changed;
        const row = catalogs.current.subscribers.find((other) => other.name === name);
        if (!row || (id !== undefined && changed === 0)) continue;
        await db.transaction(async (tx) => endPause(tx, name));
        if (row.disabledMs !== null) await catalogs.change((tx) => enableSubscriber(tx, name));
        if (id !== undefined || !isHeld(row, location)) continue;
        // The next worker notes its own location. This process may reach the database by another, as through a tunnel.
        await catalogs.change((tx) => forgetSentFrom(tx, name));
        released.push(name);
      }
      return { retried, ...(released.length > 0 && { released }) };
    },
  };
}
