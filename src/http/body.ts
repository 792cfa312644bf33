// How the body of a request is read.

import { isUtf8 } from 'node:buffer';
import type { FastifyInstance } from 'fastify';
import { invalid } from '../plumbing/errors.js';
import { HttpError } from './problems.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** The size of the JSON that came. */
    bodyBytes: number;
  }
}

/** JSON is the only format, and an empty body of any type is no body. */
export function acceptJson(app: FastifyInstance): void {
  const parseJson = app.getDefaultJsonParser('error', 'ignore');
  app.decorateRequest('bodyBytes', 0);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, bytes, done) => {
    request.bodyBytes = bytes.length;
    if (bytes.length === 0) done(null);
    else if (isUtf8(bytes)) parseJson(request, bytes.toString(), done);
    // Decoding would put U+FFFD for the bad bytes, and so make one user of many.
    else done(invalid('body is not UTF-8 text. Encode the JSON as UTF-8.'));
  });
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => {
    if (bytes.length === 0) done(null);
    else done(new HttpError('unsupported_media_type', 'Send JSON, with Content-Type: application/json.'));
  });
}
