// What one user's calendar knows and does. It draws nothing.
import type { Calendar, Status, WriteResult } from '../../src/index.js';
import { monthOf } from '../shared/days.js';
import { ApiError, type Call, Intents, path, send } from '../shared/http.js';

const LONGEST_PAUSE_MS = 60_000;

export interface Settings {
  server: string;
  program: string;
  token: string | null;
  /** Gives a new token, or null where the page has no way to. */
  renewToken(): Promise<string | null>;
  emit(type: string, detail: unknown): void;
  onChange(): void;
}

export interface State {
  status?: Status;
  calendar?: Calendar;
  /** What the token may do. */
  can: string[];
  busy: boolean;
  /** A make-up that waits to be confirmed: the result of its dry run. */
  offer?: WriteResult;
  /** The answer to the last write. */
  result?: WriteResult;
  error?: ApiError;
}

export class Session {
  state: State = { can: [], busy: false };
  readonly #settings: Settings;
  readonly #intents = new Intents();
  #token: string | null;
  #renewal: Promise<string | null> | undefined;
  #user: string | undefined;
  /** The month that the user turned to. Without one, the view follows today. */
  #month: string | undefined;
  #serverAheadMs = 0;
  #latestRead = 0;
  #nextDayPauseMs = 1000;
  #nextDayAskedAt = 0;
  #closed = false;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#token = settings.token;
  }

  /** By the server's clock. */
  get msToNextDay(): number {
    return Date.parse(this.state.status?.nextDayAt ?? '') - Date.now() - this.#serverAheadMs;
  }

  /** Called every second. Once the day is due to turn, it asks the server, ever less often, until it has. */
  tick(): void {
    if (this.msToNextDay > 0) this.#nextDayPauseMs = 1000;
    else if (this.state.status && performance.now() - this.#nextDayAskedAt >= this.#nextDayPauseMs) {
      this.#nextDayAskedAt = performance.now();
      this.#nextDayPauseMs = Math.min(this.#nextDayPauseMs * 2, LONGEST_PAUSE_MS);
      void this.refresh();
    }
    this.#settings.onChange();
  }

  close(): void {
    this.#closed = true;
  }

  async refresh(): Promise<void> {
    const read = ++this.#latestRead;
    try {
      if (this.#user === undefined) await this.#identify();
      const status = await this.#call<Status>(this.#userPath);
      const month = this.#month ?? monthOf(status.today);
      const calendar = await this.#call<Calendar>(`${this.#userPath}/calendar`, { query: { month } });
      if (read !== this.#latestRead || this.#closed) return;
      const dayTurned = status.today !== this.state.status?.today;
      this.#set({ status, calendar, error: undefined, ...(dayTurned && { result: undefined, offer: undefined }) });
      this.#settings.emit('status', status);
    } catch (error) {
      if (read === this.#latestRead) this.#fail(error);
    }
  }

  showMonth(month: string): Promise<void> {
    this.#month = month === monthOf(this.state.status?.today ?? '') ? undefined : month;
    this.#set({ offer: undefined });
    return this.refresh();
  }

  checkIn(): Promise<void> {
    // Tomorrow's tap is a new intent, even if today's was never answered.
    return this.#write('check-in', this.state.status?.today, {});
  }

  offerMakeUp(day: string): Promise<void> {
    return this.#alone(async () => {
      const offer = await this.#call<WriteResult>(`${this.#userPath}/make-ups`, { body: { day, dryRun: true } });
      if (offer.outcome === 'duplicate') await this.refresh();
      else this.#set({ offer: { ...offer, day } });
    });
  }

  /** Costs no more than the offer showed. */
  makeUp(day: string): Promise<void> {
    return this.#write('make-up', day, { day, maxCost: this.state.offer?.cost });
  }

  dismissOffer(): void {
    this.#set({ offer: undefined });
  }

  get #userPath(): string {
    return path`v1/programs/${this.#settings.program}/users/${this.#user ?? ''}`;
  }

  async #identify(): Promise<void> {
    const { user, can = [] } = await this.#call<{ user?: string; can?: string[] }>('v1/me');
    if (user === undefined)
      throw new ApiError(403, 'forbidden', 'The widget takes a user token. Never put an API key in a page.');
    this.#user = user;
    this.#set({ can });
  }

  #write(action: 'check-in' | 'make-up', day: string | undefined, body: object): Promise<void> {
    return this.#alone(async () => {
      const result = await this.#intents.run(`${action} ${day}`, (headers) =>
        this.#call(`${this.#userPath}/${action}s`, { body, headers }),
      );
      if (this.#closed) return;
      this.#set({ status: result.status, result, offer: undefined });
      if (result.outcome === 'recorded') this.#settings.emit(action, result);
      if (result.outcome === 'refused') this.#settings.emit('refused', result);
      await this.refresh();
    });
  }

  /** A tap that comes while another is in hand is dropped. */
  async #alone(work: () => Promise<void>): Promise<void> {
    if (this.state.busy) return;
    this.#set({ busy: true, error: undefined, result: undefined });
    await work().catch((error) => this.#fail(error));
    this.#set({ busy: false });
  }

  async #call<Body>(route: string, call?: Call): Promise<Body> {
    const attempt = (token: string) => send<Body>(new URL(route, this.#settings.server), token, call);
    const { body, headers } = await attempt(this.#token ?? (await this.#renew())).catch(async (error) => {
      if (error.status !== 401) throw error;
      return attempt(await this.#renew());
    });
    const serverNow = Date.parse(headers.get('date') ?? '');
    if (serverNow) this.#serverAheadMs = serverNow - Date.now();
    return body;
  }

  async #renew(): Promise<string> {
    this.#renewal ??= this.#settings.renewToken().finally(() => {
      this.#renewal = undefined;
    });
    const token = await this.#renewal;
    if (!token) throw new ApiError(401, 'unauthorized', 'No valid user token. Set token, token-url or getToken.');
    this.#token = token;
    return token;
  }

  #fail(cause: unknown): void {
    if (this.#closed) return;
    const error = cause instanceof ApiError ? cause : new ApiError(0, 'network', String(cause));
    this.#set({ error });
    this.#settings.emit('error', { code: error.code, message: error.message });
  }

  #set(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    if (!this.#closed) this.#settings.onChange();
  }
}
