// Calls to the public HTTP API.
import type { Issue, WriteResult } from '../../src/index.js';

const TIMEOUT_MS = 30_000;
const RETRY_PAUSES_MS = [300, 1000, 3000];

/** `status` is 0 where no whole reply came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly issues: Issue[] = [],
  ) {
    super(message);
  }
}

export interface Call {
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  query?: Record<string, string | number | null | undefined>;
  body?: unknown;
  headers?: Record<string, string>;
  timeoutMs?: number;
}

export interface Reply<Body> {
  body: Body;
  headers: Headers;
}

/** A path in which every value stays one segment. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** A refusal (409) is a result. Every other failure rejects with an `ApiError`. */
export async function send<Body>(url: URL, credential: string, call: Call = {}): Promise<Reply<Body>> {
  for (const [name, value] of Object.entries(call.query ?? {})) if (value) url.searchParams.set(name, String(value));
  const hasBody = call.body !== undefined;
  let response: Response;
  let text: string;
  try {
    response = await fetch(url, {
      method: call.method ?? (hasBody ? 'POST' : 'GET'),
      headers: {
        authorization: `Bearer ${credential}`,
        ...(hasBody && { 'content-type': 'application/json' }),
        ...call.headers,
      },
      body: JSON.stringify(call.body),
      cache: 'no-store',
      signal: AbortSignal.timeout(call.timeoutMs ?? TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0, 'network', `No reply from ${url.origin}.`);
  }
  const { ok, status, headers } = response;
  const body = text && headers.get('content-type')?.includes('json') ? JSON.parse(text) : null;
  if (ok || status === 409) return { body, headers };
  throw new ApiError(status, body?.code ?? 'http', body?.detail ?? `HTTP ${status}`, body?.issues);
}

/** True if a write that failed in this way may have been recorded all the same. */
export function mayHaveBeenStored(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

export function newKey(): string {
  // randomUUID is missing on pages without HTTPS.
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Tries a write again while no answer comes. If one try went unanswered, it rejects with that error, whatever a retry was told. */
export async function retried(attempt: () => Promise<WriteResult>): Promise<WriteResult> {
  let unanswered: unknown;
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayHaveBeenStored(error)) throw unanswered ?? error;
      unanswered = error;
      const pause = RETRY_PAUSES_MS[failures];
      if (pause === undefined) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}

/** Makes each intent happen once: it keeps one Idempotency-Key, through retries, until the server has answered it. */
export class Intents {
  readonly #keys = new Map<string, string>();

  async run(intent: string, attempt: (headers: Record<string, string>) => Promise<WriteResult>): Promise<WriteResult> {
    const key = this.#keys.get(intent) ?? newKey();
    this.#keys.set(intent, key);
    const result = await retried(() => attempt({ 'idempotency-key': key }));
    this.#keys.delete(intent);
    return result;
  }
}
