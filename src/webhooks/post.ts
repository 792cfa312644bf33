// One event as a Standard Webhooks request, and what its answer asks of the sender.
import { Webhook } from 'standardwebhooks';
import { limits } from '../plumbing/limits.js';
import type { DeliveryRow } from '../sql/deliveries.js';
import type { SubscriberRow } from '../sql/subscribers.js';

/** The endpoint answered, but not with a 2xx status. */
export class Rejection extends Error {
  /** It wants no more events. */
  readonly isGone: boolean;
  /** The pause that it asked for, or 0. */
  readonly retryAfterMs: number;

  constructor({ status, headers }: Response) {
    super(`The endpoint answered ${status}.`);
    this.isGone = status === 410;
    this.retryAfterMs = readRetryAfterMs(headers.get('retry-after') ?? '');
  }
}

/** The header holds seconds or a date. Anything else asks for no pause. */
function readRetryAfterMs(header: string): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? Math.min(ms, limits.webhookRetryAfterMs) : 0;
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
    'webhook-id': entryId,
    'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
    'webhook-signature': secrets.map((each) => new Webhook(each as string).sign(entryId, sentAt, body)).join(' '),
  };
  const response = await fetch(url as string, { method: 'POST', headers, body, signal, redirect: 'manual' }).catch(
    (error) => {
      throw error.cause ?? error;
    },
  );
  await response.body?.cancel();
  if (!response.ok) throw new Rejection(response);
}
