// A client sends the same key with each request of a connection, so the key is hashed only once. Only the hash is
// remembered: whether its key is still valid is asked anew for each request.
import type { Socket } from 'node:net';

/** A proxy sends many clients' requests over one connection, so the time taken must not tell how much of `secret` matches. */
function isSame(given: string, secret: string): boolean {
  const expected = given.length === secret.length ? secret : given;
  let difference = given.length ^ secret.length;
  for (let index = 0; index < given.length; index++) difference |= given.charCodeAt(index) ^ expected.charCodeAt(index);
  return difference === 0;
}

/** For each connection, the latest Authorization header that held a valid key. */
export class ProvenKeys {
  readonly #latest = new WeakMap<Socket, { header: string; keyHash: string }>();

  /** The hash of the header's key, if that is the one that the connection has proved. */
  hashOf(socket: Socket, header: string): string | undefined {
    const proven = this.#latest.get(socket);
    return proven && isSame(header, proven.header) ? proven.keyHash : undefined;
  }

  remember(socket: Socket, header: string, keyHash: string): void {
    this.#latest.set(socket, { header, keyHash });
  }
}
