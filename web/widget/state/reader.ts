// Keeps an element's snapshot up to date: when asked, at midnight and after a failure.
import type { ApiError } from '../../shared/http.js';
import type { Client } from './client.js';
import { isOutage, SignInError } from './sign-in.js';
import { asApiError, type ReadState, type Store } from './store.js';

export const FIRST_PAUSE_MS = 1000;
export const LONGEST_PAUSE_MS = 60_000;

type SnapshotOf<Known extends ReadState> = NonNullable<Known['snapshot']>;

function mayPass(error: ApiError): boolean {
  return error instanceof SignInError ? error.isOutage || error.code === 'token_failed' : isOutage(error.status);
}

export abstract class Reader<Known extends ReadState = ReadState> {
  /** Runs each time a snapshot has been shown. The read resolves after it. */
  afterRead: (() => Promise<void>) | undefined;
  #latestRead = 0;
  #pauseMs = FIRST_PAUSE_MS;
  #retriedAtMs = 0;

  constructor(
    protected readonly client: Client,
    protected readonly store: Store<Known>,
  ) {}

  /** By the server's clock. */
  get msToNextDay(): number {
    const { snapshot } = this.store.state;
    return snapshot ? Date.parse(snapshot.status.nextDayAt) - this.client.serverNowMs : Infinity;
  }

  /** Only the latest read counts. One `inBackground` does not push the answer to a tap off the screen. */
  async read({ inBackground = false } = {}): Promise<void> {
    const read = ++this.#latestRead;
    this.store.set({ readingSinceMs: this.store.state.readingSinceMs ?? performance.now() });
    try {
      const snapshot = await this.load();
      if (read !== this.#latestRead) return;
      this.show(snapshot, inBackground);
      await this.afterRead?.();
    } catch (error) {
      if (read === this.#latestRead) this.fail(asApiError(error), inBackground);
    }
  }

  /** Called every second. While the card may be behind the server, it reads again, ever less often. */
  tick(): void {
    const { readError, readingSinceMs } = this.store.state;
    const isBehind = readError ? mayPass(readError) : this.msToNextDay <= 0 || this.isInDoubt;
    if (!isBehind) this.#pauseMs = FIRST_PAUSE_MS;
    else if (readingSinceMs === undefined && performance.now() - this.#retriedAtMs >= this.#pauseMs) {
      this.#retriedAtMs = performance.now();
      this.#pauseMs = Math.min(this.#pauseMs * 2, LONGEST_PAUSE_MS);
      void this.read({ inBackground: true });
    }
  }

  /** Asks the server for all that the element shows. */
  protected abstract load(): Promise<SnapshotOf<Known>>;

  /** True while a read may tell what became of a write. */
  protected get isInDoubt(): boolean {
    return false;
  }

  /** `changes` reach the screen together with the snapshot. */
  protected show(snapshot: SnapshotOf<Known>, _inBackground: boolean, changes?: Partial<Known>): void {
    this.store.set({ ...changes, snapshot, readingSinceMs: undefined, readError: undefined });
    this.store.emit('status', snapshot.status);
  }

  protected fail(error: ApiError, inBackground: boolean, kind: 'readError' | 'tapError' = 'readError'): void {
    this.store.set({ readingSinceMs: undefined });
    this.store.fail(kind, error, inBackground && this.store.state.readError?.code === error.code);
  }
}
