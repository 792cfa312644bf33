// A shutdown that answers every request it has accepted, and waits for nothing else.
import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';

const SWEEP_MS = 50;
/** Then connections are cut. Their writes still finish, because closing Daybit waits for them. */
const DEADLINE_MS = 25_000;

export class Drain {
  readonly #app: FastifyInstance;
  readonly #sockets = new Set<Socket>();
  #closing: Promise<void> | undefined;

  constructor(app: FastifyInstance) {
    this.#app = app;
    app.server.on('connection', (socket: Socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
  }

  get hasBegun(): boolean {
    return this.#closing !== undefined;
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const { server } = this.#app;
    const sweep = setInterval(() => {
      server.closeIdleConnections();
      // Browsers open connections ahead of need, and Node does not count one as idle before its first request.
      for (const socket of this.#sockets) if (socket.bytesRead === 0) socket.destroy();
    }, SWEEP_MS);
    const deadline = setTimeout(() => server.closeAllConnections(), DEADLINE_MS);
    try {
      await this.#app.close();
    } finally {
      clearInterval(sweep);
      clearTimeout(deadline);
    }
  }
}
