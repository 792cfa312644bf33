// A switchover moves an address to a new primary, but connections that are already open still reach the old one, which
// has become read-only. This file notices that, and has the driver's pool open new ones.
import { withDeadline } from '../plumbing/waiting.js';

/** A process that only reads gets no error from the old primary. So each connection is checked this often. */
const CHECK_MS = 3000;
/** The least time between renewals. While the address leads to a read-only server, each failed write would start one. */
const RENEW_MS = 1000;

export interface Connection {
  /** The same object each time that the pool lends this connection. */
  identity: object;
  /** One list of rows for each statement. The server stops at the first that fails. */
  send(statements: string[]): Promise<unknown[][]>;
  release(): void;
  destroy(): void;
}

export interface Pool {
  connect(): Promise<Connection>;
  /** Selects one row of settings, each of which is 0 or `off` on a server that takes writes. */
  readOnlySettings: string;
}

export function isSwitchedOn(setting: unknown): boolean {
  return !/^(0|off)$/i.test(String(setting));
}

export class Connections {
  readonly #pool: Pool;
  readonly #replyMs: number;
  readonly #known = new WeakMap<object, { openedAtMs: number; checkedAtMs: number }>();
  #renewedAtMs = -Infinity;

  constructor(pool: Pool, replyMs: number) {
    this.#pool = pool;
    this.#replyMs = replyMs;
  }

  async take(): Promise<Connection> {
    for (;;) {
      const connection = await this.#pool.connect();
      const nowMs = performance.now();
      const known = this.#known.get(connection.identity);
      if (!known) {
        this.#known.set(connection.identity, { openedAtMs: nowMs, checkedAtMs: nowMs });
        return connection;
      }
      if (!this.isRetired(connection)) {
        if (nowMs - known.checkedAtMs < CHECK_MS) return connection;
        known.checkedAtMs = nowMs;
        if (await this.#reachesPrimary(connection)) return connection;
      }
      connection.destroy();
    }
  }

  /** Retires the connections that are open. Each is closed when it is next taken, so none is cut off in its work. */
  renew(): void {
    if (performance.now() - this.#renewedAtMs >= RENEW_MS) this.#renewedAtMs = performance.now();
  }

  isRetired({ identity }: Connection): boolean {
    return (this.#known.get(identity)?.openedAtMs ?? Infinity) < this.#renewedAtMs;
  }

  async #reachesPrimary(connection: Connection): Promise<boolean> {
    try {
      const reply = connection.send([this.#pool.readOnlySettings]);
      const [rows] = await withDeadline(reply, this.#replyMs, () => new Error('The server is silent.'));
      if (!Object.values(rows?.[0] ?? {}).some(isSwitchedOn)) return true;
      this.renew();
    } catch {
      // The connection is broken. If the server is too, the attempt to open another says how.
    }
    return false;
  }
}
