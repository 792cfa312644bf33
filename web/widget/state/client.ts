// One user's calls to one program.
import type {
  Amounts,
  Calendar,
  GuaranteeOffer,
  History,
  ItemOffer,
  LedgerPage,
  ProgramInfo,
  Statement,
  Status,
  TaskOffer,
  WriteResult,
} from '../../../src/index.js';

import { ApiError, type Call, path, send } from '../../shared/http.js';
import type { Order } from './attempt.js';
import { type Credential, type SignIn, TIMEOUT_MS } from './sign-in.js';

function requestOf({ action, days, item }: Order): [route: string, body: object] {
  if (action === 'check-in') return ['/check-ins', {}];
  if (action === 'buy') return ['/purchases', { item }];
  return days.length > 1 ? ['/make-up-days', { days }] : ['/make-ups', { day: days[0] }];
}

/** A client belongs to the user of its first token, and never sends a request with another user's. */
export class Client {
  readonly #signIn: SignIn;
  readonly #program: string;
  readonly #onOtherUser: () => void;
  #user: string | undefined;
  #serverAheadMs = 0;
  #isClosed = false;

  constructor(signIn: SignIn, program: string, onOtherUser: () => void) {
    this.#signIn = signIn;
    this.#program = program;
    this.#onOtherUser = onOtherUser;
  }

  get serverNowMs(): number {
    return Date.now() + this.#serverAheadMs;
  }

  /** Undefined until the first token is known. */
  get user(): string | undefined {
    return this.#user;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Nothing more is sent, not even a retry. */
  close(): void {
    this.#isClosed = true;
  }

  async credential(asked = this.#signIn.current()): Promise<Credential> {
    const credential = await asked;
    this.#user ??= credential.user;
    if (credential.user !== this.#user && !this.#isClosed) {
      this.close();
      this.#onOtherUser();
    }
    if (this.#isClosed) throw new Error('The session has ended.');
    return credential;
  }

  program(): Promise<ProgramInfo> {
    return this.#send(() => path`v1/programs/${this.#program}`);
  }

  status(): Promise<Status> {
    return this.#sendForUser('');
  }

  tasks(): Promise<TaskOffer[]> {
    return this.#sendForUser('/tasks');
  }

  statement(query: { asset: string; cursor?: string; limit: number }): Promise<Statement> {
    return this.#sendForUser('/statement', { query });
  }

  calendar(month: string): Promise<Calendar> {
    return this.#sendForUser('/calendar', { query: { month } });
  }

  guarantees(): Promise<GuaranteeOffer[]> {
    return this.#sendForUser('/guarantees');
  }

  history(): Promise<History> {
    return this.#sendForUser('/history');
  }

  ledger(): Promise<LedgerPage> {
    return this.#sendForUser('/ledger');
  }

  items(): Promise<ItemOffer[]> {
    return this.#sendForUser('/items');
  }

  write(order: Order, terms: { maxCost?: Amounts; dryRun?: true }, key?: string): Promise<WriteResult> {
    const [route, body] = requestOf(order);
    return this.#sendForUser(route, { body: { ...body, ...terms }, headers: key ? { 'idempotency-key': key } : {} });
  }

  /** The name under which the browser keeps something for this user and program. */
  storageName(what: string): string {
    return `daybit ${what} ${this.#signIn.server} ${this.#program} ${this.#user}`;
  }

  #sendForUser<Body>(route: string, call?: Call): Promise<Body> {
    return this.#send((user) => path`v1/programs/${this.#program}/users/${user}` + route, call);
  }

  async #send<Body>(routeFor: (user: string) => string, call?: Call): Promise<Body> {
    const sendWith = async (asked: Promise<Credential>): Promise<Body> => {
      const { user, token } = await this.credential(asked);
      const url = new URL(routeFor(user), this.#signIn.server);
      const { body, headers } = await send<Body | null>(url, token, { ...call, timeoutMs: TIMEOUT_MS });
      if (!body) throw new ApiError(502, 'http', `Something other than Daybit answered at ${url.origin}.`);
      const serverNowMs = Date.parse(headers.get('date') ?? '');
      if (serverNowMs) this.#serverAheadMs = serverNowMs - Date.now();
      return body;
    };
    const first = this.#signIn.current();
    await this.credential(first);
    return sendWith(first).catch((error) =>
      error.status === 401 ? sendWith(this.#signIn.replace(first)) : Promise.reject(error),
    );
  }
}
