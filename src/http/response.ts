// How an answer gets to its socket.
import { type IncomingMessage, ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import { smallJson } from './small-json.js';

/**
 * The text to send for a small object or list, or null if the answer is left to Fastify. Fastify would make each text just
 * before it writes it. It is faster to make those of a whole batch first.
 */
export function smallAnswer(reply: FastifyReply, answer: unknown): string | null {
  const json = typeof answer === 'object' ? smallJson(answer) : null;
  if (json) reply.type('application/json; charset=utf-8');
  return json;
}

/**
 * Node's `end(text)` hands the socket two pieces, the second of them empty, and so takes the way of writing many, which
 * costs a status a tenth of its time. This hands it one. The bytes that are sent are the same.
 */
export class OneWriteResponse<Request extends IncomingMessage = IncomingMessage> extends ServerResponse<Request> {
  override end(body?: unknown, encoding?: unknown, callback?: unknown): this {
    if (typeof body !== 'string' || encoding || callback || !this.headersSent || this.writableEnded)
      return super.end(body, encoding as BufferEncoding, callback as () => void);
    this.cork();
    this.write(body);
    this.uncork();
    return super.end();
  }
}
