import { messageOf } from '../plumbing/errors.js';

type FailureCode = 'writes_failing' | 'user_locked' | 'overloaded';

/** A failure that has not happened again for this long is no longer reported. */
const REMEMBERED_MS = 10_000;

/** What has lately gone wrong for this process's calls, for the health check. */
export class RecentFailures {
  readonly #latest = new Map<FailureCode, { detail: string; atMs: number }>();

  note(code: FailureCode, cause: unknown): void {
    this.#latest.set(code, { detail: messageOf(cause), atMs: performance.now() });
  }

  end(code: FailureCode): void {
    this.#latest.delete(code);
  }

  get current(): { code: FailureCode; detail: string }[] {
    return [...this.#latest].flatMap(([code, { detail, atMs }]) =>
      performance.now() - atMs < REMEMBERED_MS ? { code, detail } : [],
    );
  }
}
