// Each connection takes one of the process's files. Without a bound, sockets that never send anything could take them all,
// and with them the files that SQL, Redis and real clients need.
import { readFileSync } from 'node:fs';
import type { Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { limits } from '../../plumbing/limits.js';
import type { Problem } from '../problems.js';

interface Activity {
  /** When the connection opened, or its latest request with a valid credential began. */
  sinceMs: number;
  /** The response to its latest request, until that has been sent. */
  response: ServerResponse | null;
}

/** The open files that Node and the database need even in the smallest process. They also keep a quarter of the limit. */
const OWN_FILES = 32;
/** While connections without a credential hold no more than this share of the places, they get time to show one. */
const ANONYMOUS_SHARE = 1 / 8;

const problem: Problem = {
  type: 'about:blank',
  title: 'Service Unavailable',
  status: 503,
  code: 'overloaded',
  detail: 'This server has no room for another connection. Try again shortly, with fewer at once.',
  issues: [],
};
const REFUSAL = `HTTP/1.1 503 ${problem.title}\r\nConnection: close\r\nRetry-After: 1\r\nContent-Type: application/problem+json\r\n\r\n${JSON.stringify(problem)}`;

/** Only Linux shows a process its limit. Elsewhere none is assumed, since Node raises it as far as the system allows. */
function openFilesLimit(): number {
  try {
    return Number(/^Max open files +(\d+)/m.exec(readFileSync('/proc/self/limits', 'utf8'))?.[1] ?? Infinity);
  } catch {
    return Infinity;
  }
}

function isSlow({ sinceMs }: Activity): boolean {
  return performance.now() - sinceMs >= limits.slowTransferMs;
}

/** False while the connection is idle, or waits for its client to send or to read. */
function waitsForServer({ response }: Activity): boolean {
  return response?.req.complete === true && !response.writableEnded;
}

export class Connections {
  readonly #most = Math.max(1, Math.min(limits.connections, Math.floor(openFilesLimit() * 0.75) - OWN_FILES));
  /** Those that have shown no valid credential, oldest first. */
  readonly #anonymous = new Map<Socket, Activity>();
  /** The others, in the order of their latest requests. */
  readonly #authenticated = new Map<Socket, Activity>();

  constructor(server: Server) {
    server.on('connection', (socket: Socket) => this.#accept(socket));
  }

  /** Called for each request that has a valid credential. */
  noteCredential(response: ServerResponse): void {
    const { socket } = response.req;
    if (!this.#forget(socket)) return;
    const activity: Activity = { sinceMs: performance.now(), response };
    this.#authenticated.set(socket, activity);
    response.on('close', () => {
      activity.response = null;
    });
  }

  #accept(socket: Socket): void {
    if (this.#anonymous.size + this.#authenticated.size >= this.#most) {
      const spare = this.#leastNeeded();
      if (!spare) {
        socket.write(REFUSAL);
        socket.destroy();
        return;
      }
      this.#forget(spare);
      spare.destroy();
    }
    this.#anonymous.set(socket, { sinceMs: performance.now(), response: null });
    socket.once('close', () => this.#forget(socket));
  }

  /** The connection that must make room for a new one. docs/http.md gives the order, under "Connections". */
  #leastNeeded(): Socket | undefined {
    const [oldest] = this.#anonymous;
    if (oldest && (isSlow(oldest[1]) || this.#anonymous.size > this.#most * ANONYMOUS_SHARE)) return oldest[0];
    for (const [socket, activity] of this.#authenticated) {
      if (!isSlow(activity)) break;
      if (!waitsForServer(activity)) return socket;
    }
    return oldest?.[0];
  }

  #forget(socket: Socket): boolean {
    return this.#authenticated.delete(socket) || this.#anonymous.delete(socket);
  }
}
