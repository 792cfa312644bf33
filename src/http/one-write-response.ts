import { type IncomingMessage, ServerResponse } from 'node:http';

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
