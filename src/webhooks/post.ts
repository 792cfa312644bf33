// Sends one event as a Standard Webhooks request, and reads what the answer asks of the sender.
import http, { type IncomingMessage, type RequestOptions } from 'node:http';
import https from 'node:https';
import { setImmediate } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { limits } from '../plumbing/limits.js';
import type { DeliveryRow } from '../sql/deliveries.js';
import type { SubscriberRow } from '../sql/subscribers.js';
import { isLinkLocal, linkLocalError, refusingLinkLocal } from './link-local.js';

/** Less than the 5 s after which many servers close an idle connection. */
const IDLE_MS = 4000;

/** If Node has been told to use `HTTP_PROXY` and the like, its global agent holds those settings. */
const { proxyEnv } = (http.globalAgent as { options?: { proxyEnv?: NodeJS.ProcessEnv } }).options ?? {};

// Every connection must pass the check for link-local addresses. `fetch` has no way to make that check, and Node's global
// agents could reuse a connection that other code opened without it.
const agentOptions = { keepAlive: true, timeout: IDLE_MS, lookup: refusingLinkLocal(), proxyEnv };
const agents = { http: new http.Agent(agentOptions), https: new https.Agent(agentOptions) };

/** The endpoint answered, but not with a 2xx status. */
export class Rejection extends Error {
  /** It wants no more events. */
  readonly isGone: boolean;
  /** It wants fewer events. */
  readonly isOverloaded: boolean;
  /** The pause that it asked for, or 0. */
  readonly retryAfterMs: number;

  constructor(status: number, retryAfter = '') {
    super(`The endpoint answered ${status}.`);
    this.isGone = status === 410;
    this.retryAfterMs = readRetryAfterMs(retryAfter);
    this.isOverloaded = [429, 502, 504].includes(status) || (status === 503 && this.retryAfterMs > 0);
  }
}

/** The header holds seconds or a date. Anything else asks for no pause. */
function readRetryAfterMs(header: string): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(ms, limits.webhookRetryAfterMs) : 0;
}

/** It follows no redirect. */
function request(url: URL, options: RequestOptions, body: string): Promise<IncomingMessage> {
  if (isLinkLocal(url.hostname)) throw linkLocalError(url.hostname);
  const [client, agent] = url.protocol === 'https:' ? [https, agents.https] : [http, agents.http];
  return new Promise((resolve, reject) => {
    client
      .request(url, { ...options, agent }, resolve)
      .on('error', reject)
      .end(body);
  });
}

export async function post(
  { url, secret, oldSecret, oldSecretUntilMs }: SubscriberRow,
  { entryId, body }: DeliveryRow,
  signal: AbortSignal,
): Promise<void> {
  const sentAt = new Date();
  const secrets = sentAt.getTime() < (oldSecretUntilMs ?? 0) ? [secret, oldSecret] : [secret];
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Daybit',
    'webhook-id': entryId,
    'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
    'webhook-signature': secrets.map((each) => new Webhook(each as string).sign(entryId, sentAt, body)).join(' '),
  };
  const response = await request(new URL(url as string), { method: 'POST', headers, signal }, body);
  // Discarding the body frees the connection for the next event. If more of it is still to come, the caller's signal ends it.
  response.resume();
  await setImmediate();
  const { statusCode = 0 } = response;
  if (statusCode < 200 || statusCode > 299) throw new Rejection(statusCode, response.headers['retry-after']);
}
