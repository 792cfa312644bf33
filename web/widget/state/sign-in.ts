// Who is signed in to the page: a token from the page, and what Daybit says of it.
import { ApiError, send } from '../../shared/http.js';

/** How long one request may take. */
export const TIMEOUT_MS = 10_000;

/** Whether a status, or 0 for no reply, says that a server is down or busy. */
export function isOutage(status: number): boolean {
  return status === 0 || status === 429 || status >= 500;
}

export interface Credential {
  token: string;
  user: string;
  /** What the token may do. */
  can: string[];
}

/** It is not known who is signed in, so nothing was read or sent in their name. */
export class SignInError extends ApiError {
  /** `isOutage`: a server is down or busy, which is no sign that the user has changed or left. */
  constructor(
    code: string,
    message: string,
    readonly isOutage = false,
  ) {
    // Both statuses are below 500, so `mayHaveBeenStored` is false for this error.
    super(code === 'unauthorized' ? 401 : 424, code, message);
  }
}

/** Gives a token, or nothing if nobody is signed in. */
type TokenSource = () => Promise<string | null | undefined>;

export class SignIn {
  readonly server: string;
  readonly #source: TokenSource;
  #credential: Promise<Credential> | undefined;
  #lastIdentified: Credential | undefined;
  #resolveLatest: ((credential: Promise<Credential>) => void) | undefined;

  constructor(server: string, source: TokenSource) {
    this.server = server;
    this.#source = source;
  }

  /** Asks the page only if there is no credential yet, or the last try gave none. */
  current(): Promise<Credential> {
    return this.#credential ?? this.renew();
  }

  /** Drops the token and asks the page again. Whoever still waits for an earlier answer gets this one instead. */
  renew(): Promise<Credential> {
    const resolveEarlier = this.#resolveLatest;
    const credential = new Promise<Credential>((resolve, reject) => {
      this.#resolveLatest = resolve;
      this.#identify().then(resolve, reject);
    });
    resolveEarlier?.(credential);
    this.#credential = credential;
    credential.catch(() => {
      if (this.#credential === credential) this.#credential = undefined;
    });
    return credential;
  }

  /** Calls that were refused side by side share one renewal. */
  replace(refused: Promise<Credential>): Promise<Credential> {
    return this.#credential === refused ? this.renew() : this.current();
  }

  async #identify(mayAskAgain = true): Promise<Credential> {
    try {
      const token = await this.#source();
      if (!token) throw new SignInError('unauthorized', 'No valid user token. Set token, token-url or getToken.');
      if (token === this.#lastIdentified?.token) return this.#lastIdentified;
      const me = new URL('v1/me', this.server);
      const { body } = await send<Partial<Credential> | null>(me, token, { timeoutMs: TIMEOUT_MS });
      if (!body) throw new SignInError('http', `${this.server} is not Daybit. Set server to Daybit's URL.`);
      if (body.user === undefined)
        throw new SignInError('forbidden', 'The widget takes a user token. Never put an API key in a page.');
      this.#lastIdentified = { token, user: body.user, can: body.can ?? [] };
      return this.#lastIdentified;
    } catch (error) {
      if (error instanceof SignInError) throw error;
      if (!(error instanceof ApiError)) throw new SignInError('token_failed', `getToken failed: ${error}`);
      // The token that came with the page may have expired since.
      if (error.status === 401 && mayAskAgain) return this.#identify(false);
      throw new SignInError(error.code, error.message, isOutage(error.status));
    }
  }
}
