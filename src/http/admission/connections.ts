// Each connection takes one of the process's files. Without a bound, sockets that never say a word could take them all,
// and with them the files that SQL, Redis and real clients need.
import { readFileSync } from 'node:fs';
import type { Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { limits } from '../../plumbing/limits.js';
import type { Problem } from '../problems.js';

interface Use {
  sinceMs: number;
  /** Of its latest request, until that has been sent. */
  response: ServerResponse | null;
}

/** What Node and the database need even in the smallest process. A quarter of all files is left over beside these. */
const OWN_FILES = 32;
/** The part of the places in which new connections get their time to show a credential. */
const NEWCOMERS_SHARE = 1 / 8;

const problem: Problem = {
  type: 'about:blank',
  title: 'Service Unavailable',
  status: 503,
  code: 'overloaded',
  detail: 'This server has no room for another connection. Try again shortly, with fewer at once.',
  issues: [],
};
const REFUSAL = `HTTP/1.1 503 ${problem.title}\r\nConnection: close\r\nRetry-After: 1\r\nContent-Type: application/problem+json\r\n\r\n${JSON.stringify(problem)}`;

/** Only Linux tells. Elsewhere Node raises the limit as far as the system lets it. */
function openFilesLimit(): number {
  try {
    return Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity);
  } catch {
    return Infinity;
  }
}

function isSlow({ sinceMs }: Use): boolean {
  return performance.now() - sinceMs >= limits.slowTransferMs;
}

/** False while the connection is idle, or waits for its client to send or to read. */
function waitsForServer({ response }: Use): boolean {
  return response?.req.complete === true && !response.writableEnded;
}

export class Connections {
  readonly #most = Math.max(1, Math.min(limits.connections, Math.floor(openFilesLimit() * 0.75) - OWN_FILES));
  /** Those that have shown no valid credential, oldest first. */
  readonly #strangers = new Map<Socket, Use>();
  /** The others, in the order of their latest requests. */
  readonly #known = new Map<Socket, Use>();

  constructor(server: Server) {
    server.on('connection', (socket: Socket) => this.#accept(socket));
  }

  /** For each request that has a valid credential. */
  noteCredential(response: ServerResponse): void {
    const { socket } = response.req;
    if (!this.#forget(socket)) return;
    const use: Use = { sinceMs: performance.now(), response };
    this.#known.set(socket, use);
    response.on('close', () => {
      use.response = null;
    });
  }

  #accept(socket: Socket): void {
    if (this.#strangers.size + this.#known.size >= this.#most) {
      const spare = this.#leastNeeded();
      if (!spare) {
        socket.write(REFUSAL);
        socket.destroy();
        return;
      }
      this.#forget(spare);
      spare.destroy();
    }
    this.#strangers.set(socket, { sinceMs: performance.now(), response: null });
    socket.once('close', () => this.#forget(socket));
  }

  #leastNeeded(): Socket | undefined {
    const [stranger] = this.#strangers;
    if (stranger && (isSlow(stranger[1]) || this.#strangers.size > this.#most * NEWCOMERS_SHARE)) return stranger[0];
    for (const [socket, use] of this.#known) {
      if (!isSlow(use)) break;
      if (!waitsForServer(use)) return socket;
    }
    return stranger?.[0];
  }

  #forget(socket: Socket): boolean {
    return this.#known.delete(socket) || this.#strangers.delete(socket);
  }
}
