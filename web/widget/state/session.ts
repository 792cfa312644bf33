// What one element knows of one user in one program. It draws nothing, and another user gets another session.
import { Client } from './client.js';
import type { Reader } from './reader.js';
import type { SignIn } from './sign-in.js';
import { asApiError, LATE_MS, type Listener, type ReadState, Store } from './store.js';

/** How long a user stays on screen while it is not known whether they are still the one who is signed in. */
const GRACE_MS = 1000;

export interface Settings extends Listener {
  signIn: SignIn;
  program: string;
  /** The page's token is now somebody else's. This session has closed itself. */
  onOtherUser(): void;
}

export abstract class Session<Known extends ReadState = ReadState> {
  abstract readonly reader: Reader<Known>;
  protected readonly client: Client;
  protected readonly store: Store<Known>;
  readonly #signIn: SignIn;
  #isUserInDoubt = false;

  constructor({ signIn, program, onOtherUser, ...listener }: Settings) {
    this.#signIn = signIn;
    this.client = new Client(signIn, program, onOtherUser);
    this.store = new Store(this.client, listener);
  }

  /** What to show. While the user is in doubt, that is nothing of theirs. */
  get state(): Known {
    const { state } = this.store;
    return this.#isUserInDoubt ? ({ readingSinceMs: state.readingSinceMs } as Known) : state;
  }

  get user(): string | undefined {
    return this.client.user;
  }

  /** True while the reply to a read or a dry run is overdue. */
  get isLate(): boolean {
    const { readingSinceMs = Infinity, pricing } = this.state;
    return performance.now() - Math.min(readingSinceMs, pricing?.sinceMs ?? Infinity) >= LATE_MS;
  }

  /** Asks the page who is signed in, and reads everything again. */
  refresh(): Promise<void> {
    this.#askWhoIsSignedIn().catch(() => {});
    this.store.set({ readError: undefined, tapError: undefined, readingSinceMs: undefined });
    return this.reader.read();
  }

  /**
   * Asks the page who is signed in. It emits nothing if that changes nothing, because a page may set `getToken` each
   * time it renders, and render on each event.
   */
  async checkUser(): Promise<void> {
    try {
      await this.#askWhoIsSignedIn();
      if (!this.state.snapshot) await this.reader.read({ inBackground: true });
    } catch (error) {
      const cause = asApiError(error);
      this.store.fail('readError', cause, cause.code === this.state.readError?.code);
    }
  }

  close(): void {
    this.client.close();
  }

  async #askWhoIsSignedIn(): Promise<void> {
    const grace = setTimeout(() => this.#doubtUser(true), GRACE_MS);
    try {
      await this.client.credential(this.#signIn.renew());
    } catch (error) {
      // A token that never came must not bring the last user back.
      if (this.#isUserInDoubt && asApiError(error).code === 'network')
        this.store.set({ snapshot: undefined, offer: undefined });
      throw error;
    } finally {
      clearTimeout(grace);
      this.#doubtUser(false);
    }
  }

  #doubtUser(isInDoubt: boolean): void {
    this.#isUserInDoubt = isInDoubt;
    this.store.set({});
  }
}
