// Saves and removes subscribers. A subscriber is an HTTP endpoint, or a handler in a process that uses the library.

import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { DaybitError, invalid, partlyWritten, quote } from '../plumbing/errors.js';
import { issueAt } from '../plumbing/issues.js';
import { limits } from '../plumbing/limits.js';
import type { EventType } from '../rules/results.js';
import { insertAudit } from '../sql/audit.js';
import { deleteSubscriber, type SubscriberRow, wantsLostStreaks, writeSubscriber } from '../sql/subscribers.js';
import { startSweep } from '../sql/sweeps.js';
import type { Store } from '../store/store.js';
import type { Sweeps } from '../store/sweeps.js';
import { dropDeliveries, subscriberNames } from './backlog.js';
import { refuseLinkLocalName } from './link-local.js';
import type { Subscriber, WebhookEvent } from './results.js';

type Handler = (event: WebhookEvent) => unknown;
/** The handlers of this process, by subscriber. */
export type Handlers = Map<string, Handler>;

type Parts = { store: Store; sweeps: Sweeps; handlers: Handlers };
type Request = { name: string; types?: EventType[] | null; actor?: string };
type EndpointRequest = Request & { url?: string; secret?: string; ifNew?: boolean };
type Secrets = Pick<SubscriberRow, 'secret' | 'oldSecret' | 'oldSecretUntilMs'>;

const NO_SECRETS: Secrets = { secret: null, oldSecret: null, oldSecretUntilMs: null };

export function describeSubscriber({ name, url, types, disabledMs }: SubscriberRow): Subscriber {
  const disabled = disabledMs !== null && { disabledAt: new Date(disabledMs).toISOString() };
  return { name, url, types: types && [...types], ...disabled };
}

/** A secret that is replaced goes on signing for a while, so that the receiver can change over without a gap. */
function secretsAfterPut({ secret, oldSecret, oldSecretUntilMs }: Secrets, given: string | undefined): Secrets {
  if (secret === null) return { ...NO_SECRETS, secret: given ?? `whsec_${randomBytes(32).toString('base64')}` };
  if (given === undefined || given === secret) return { secret, oldSecret, oldSecretUntilMs };
  return { secret: given, oldSecret: secret, oldSecretUntilMs: Date.now() + limits.oldSecretMs };
}

async function save(
  { store, sweeps }: Parts,
  { name, actor }: Request,
  fieldsAfter: (present?: SubscriberRow) => Secrets & Pick<SubscriberRow, 'url' | 'types'>,
): Promise<SubscriberRow> {
  const saved = await store.catalogs.change((tx, { subscribers, written, config }) => {
    const present = subscribers.find((subscriber) => subscriber.name === name);
    if (!present && subscribers.length >= limits.subscribers)
      throw invalid(`There are ${limits.subscribers} subscribers already. Remove one first.`);
    // Many programs save their subscribers each time they start. So `sentFrom` is kept, or a staging copy of the database
    // would begin to send events; and a save that changes nothing is not added to the audit list.
    const row = { name, ...fieldsAfter(present), disabledMs: null, sentFrom: present?.sentFrom ?? null };
    if (isDeepStrictEqual(row, present)) return row;
    writeSubscriber(tx, row);
    insertAudit(tx, { atMs: store.nowMs(), actor, action: 'subscriber_saved', name });
    if (wantsLostStreaks(row) && !subscribers.some(wantsLostStreaks))
      for (const program of written.keys()) startSweep(tx, 'file_streaks', program, config + 1);
    return row;
  });
  if (wantsLostStreaks(saved)) await sweeps.begin('file_streaks');
  return saved;
}

function nameTaken(name: string): DaybitError {
  const issue = issueAt('name', 'is that of a subscriber. Choose another.', { code: 'name_taken', name });
  return new DaybitError('version_conflict', `There is a subscriber ${quote(name)} already. Choose another name.`, {
    issues: [issue],
  });
}

/** Whether a call would make this very subscriber. Its secret alone does not tell, since several can share one. */
function isRepeatOf(present: SubscriberRow, { url, secret, types = null }: EndpointRequest): boolean {
  return isDeepStrictEqual([url, secret, types], [present.url, present.secret, present.types]);
}

export async function putEndpoint(parts: Parts, given: EndpointRequest): Promise<Subscriber & { secret: string }> {
  if (given.url) await refuseLinkLocalName(new URL(given.url).hostname);
  const row = await save(parts, given, (present) => {
    if (given.ifNew && present && !isRepeatOf(present, given)) throw nameTaken(given.name);
    const { url = present?.url, types = present?.types ?? null } = given;
    if (!url) throw invalid(`There is no endpoint ${quote(given.name)} yet. Give its url.`);
    return { url, types, ...secretsAfterPut(present ?? NO_SECRETS, given.secret) };
  });
  return { ...describeSubscriber(row), secret: row.secret as string };
}

export async function addHandler(parts: Parts, given: Request & { handler: Handler }): Promise<Subscriber> {
  const { name, handler, types = null } = given;
  const row = await save(parts, given, (present) => {
    if (present?.url) throw invalid(`name ${quote(name)} is that of a webhook. Choose another, or remove it first.`);
    return { url: null, types, ...NO_SECRETS };
  });
  parts.handlers.set(name, handler);
  return describeSubscriber(row);
}

export async function removeSubscriber({ store, handlers }: Parts, { name, actor }: Request): Promise<void> {
  await subscriberNames(store, name);
  // The deliveries go first, while the subscriber still exists, so that a removal that is cut short can be run again.
  await dropDeliveries(store, name).catch((error) => {
    throw partlyWritten(error);
  });
  await store.catalogs.change((tx) => {
    deleteSubscriber(tx, name);
    insertAudit(tx, { atMs: store.nowMs(), actor, action: 'subscriber_removed', name });
  });
  handlers.delete(name);
  // More may have been written meanwhile. The removal has succeeded even if dropping those fails.
  await dropDeliveries(store, name).catch(store.onError);
}
