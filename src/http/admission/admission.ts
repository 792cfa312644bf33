// Refuses the requests that the process has no room for, so that a flood of one kind leaves the others their share.
import type { Server } from 'node:http';
import type { FastifyReply, FastifyRequest, onRequestHookHandler, onSendHookHandler } from 'fastify';
import { answerTooLarge, jsonBytes } from '../../plumbing/answer-size.js';
import { limits } from '../../plumbing/limits.js';
import { HttpError, type Problems } from '../problems.js';
import { BatchQueue } from './batch-queue.js';
import { Transfers } from './transfers.js';
import { YieldingQueue } from './yielding-queue.js';

/**
 * The permits that a route's requests compete for. A `lookup` is a cheap read, a `query` is a read with SQL or a
 * calculation of its own, and a `batch` writes for many users.
 */
export type ShareName = 'lookup' | 'query' | 'batch';

interface Share {
  permits: number;
  taken: number;
  /** Made once, because a stack trace would be much of the cost of a refusal. */
  refusal: HttpError;
}

/** A body up to this size takes less memory than its connection does, so it is not counted. */
const SMALL_BODY_BYTES = 4096;
/** A request takes one permit, and a batch one for each item. A large body takes one for each so many bytes, if that is more. */
const BYTES_PER_PERMIT = 1024;

function overloaded(cause: string): HttpError {
  return new HttpError('overloaded', `${cause}, so this request was not taken. Try again shortly, with fewer at once.`);
}

function shareOf(permits: number, what: string): Share {
  return { permits, taken: 0, refusal: overloaded(`This server already has ${permits} ${what} to answer`) };
}

const tooManyUploads = overloaded(`This server is already receiving ${limits.transferBytes / 2 ** 20} MiB of bodies`);
const tooManyAnswers = overloaded(`Clients have yet to read ${limits.unreadAnswerBytes / 2 ** 20} MiB of answers`);
const answerDropped = new HttpError(
  'outcome_unknown',
  'The request was handled, but unread answers left no room for its own. Send it again, with the same Idempotency-Key.',
);
const ASK_FOR_LESS = 'Ask for less at a time, or use the library or the command line.';
const slowUpload = overloaded('The body came slowly while others needed its memory');

/**
 * A request holds a permit from when its body has arrived until its answer is made. So a client that is slow to send or
 * to read holds none; it holds only memory, which `Transfers` bounds.
 */
export class Admission {
  readonly #problems: Problems;
  readonly #shares: Record<ShareName, Share> = {
    lookup: shareOf(limits.lookupsAtOnce, 'simple reads'),
    query: shareOf(limits.queriesAtOnce, 'reads of ledgers, boards and reports'),
    batch: shareOf(limits.batchItemsAtOnce, 'items of batches'),
  };
  readonly #uploads = new Transfers();
  readonly #answers = new Transfers();
  readonly #batches: BatchQueue;
  readonly #queries: YieldingQueue;
  /** Refusals wait too, or clients that ask again at once could keep the process busy with nothing but refusing them. */
  readonly #refusals: YieldingQueue;

  constructor(server: Server, problems: Problems) {
    this.#problems = problems;
    this.#batches = new BatchQueue(server);
    this.#queries = new YieldingQueue(server, { tasksAtOnce: 16, longestWaitMs: 100 });
    this.#refusals = new YieldingQueue(server, { tasksAtOnce: 128, longestWaitMs: 100 });
  }

  /** The hook that refuses a request before its body is read. */
  beforeBody(name: ShareName | null, bodyBytes: number): onRequestHookHandler {
    const share = name && this.#shares[name];
    return (request, reply, done) => {
      if (share && share.taken >= share.permits) this.#refusals.add(() => done(share.refusal));
      else if (this.#admitUpload(request, reply, bodyBytes)) done();
      else this.#refusals.add(() => done(tooManyUploads));
    };
  }

  /** Runs a request's work with permits from its share. The share is checked again, since it may have filled while the body came. */
  async run(name: ShareName, request: FastifyRequest, work: () => unknown): Promise<unknown> {
    const share = this.#shares[name];
    if (share.taken >= share.permits) throw share.refusal;
    const { length: items = 1 } = (request.body as { items?: unknown[] } | undefined)?.items ?? {};
    const permits = Math.max(name === 'batch' ? items : 1, Math.ceil(request.bodyBytes / BYTES_PER_PERMIT));
    share.taken += permits;
    try {
      if (name === 'batch') return await this.#batches.run(permits, work);
      if (name === 'query') await new Promise<void>((resolve) => this.#queries.add(resolve));
      const answer = await work();
      if (jsonBytes(answer) > limits.answerBytes) throw answerTooLarge(ASK_FOR_LESS);
      return answer;
    } finally {
      share.taken -= permits;
    }
  }

  /** The hook that counts an answer's memory until its client has read it, or drops the answer if there is no room. */
  beforeAnswer(isRead: boolean): onSendHookHandler {
    const refusal = isRead ? tooManyAnswers : answerDropped;
    return ({ raw: { socket } }, reply, payload, done) => {
      if (typeof payload !== 'string' || payload.length <= SMALL_BODY_BYTES) return done(null, payload);
      if (socket.destroyed) return done(null, '');
      const bytes = Buffer.byteLength(payload);
      if (!this.#answers.makeRoom(bytes) && this.#answers.bytes + bytes > limits.unreadAnswerBytes)
        return done(refusal);
      const answer = this.#answers.start(bytes, () => socket.destroy());
      reply.raw.once('close', () => this.#answers.end(answer));
      // A Buffer lies outside the JavaScript heap, so an unread answer leaves the heap to other requests.
      done(null, Buffer.from(payload));
    };
  }

  #admitUpload(request: FastifyRequest, reply: FastifyReply, bodyBytes: number): boolean {
    const { raw, headers } = request;
    const isChunked = headers['transfer-encoding'] !== undefined;
    const declared = Number(headers['content-length'] ?? 0);
    // Fastify refuses a body that is too large without reading it, so that takes no memory either.
    if (!isChunked && (declared <= SMALL_BODY_BYTES || declared > bodyBytes)) return true;
    const uploads = this.#uploads;
    if (!uploads.makeRoom(declared)) return false;

    const refuse = (error: HttpError): void => {
      if (!reply.sent) this.#problems.send(error, request, reply.header('connection', 'close'));
    };
    const upload = uploads.start(declared, () => refuse(slowUpload));
    const end = (): void => uploads.end(upload);
    raw.once('end', end);
    reply.raw.once('close', end);
    if (isChunked) {
      // A chunked body is counted as it comes. The pause keeps this listener from starting the flow before the parser listens.
      raw.pause().on('data', ({ length }: Buffer) => {
        uploads.grow(upload, length);
        if (upload.bytes <= SMALL_BODY_BYTES || uploads.makeRoom(0)) return;
        end();
        refuse(tooManyUploads);
      });
    }
    return true;
  }
}
