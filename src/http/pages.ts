// The built dashboard and widget. They hold no data, so they need no key.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';

// The same folder from src/http and from dist/http.
const root = fileURLToPath(new URL('../../dist/web', import.meta.url));

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const hidden = { schema: { hide: true } };

/** Sends a built page under the strict policy. Its assets are relative, so its route must be one level deep. */
export function sendPage(reply: FastifyReply, file: 'index.html' | 'sample.html'): FastifyReply {
  return reply
    .headers({ 'content-security-policy': policy, 'referrer-policy': 'no-referrer' })
    .sendFile(file, root, { maxAge: 0, immutable: false });
}

/** Adds `/`, the widget's two scripts and `/assets/`. */
export async function registerPages(app: FastifyInstance): Promise<void> {
  await app.register(fastifyStatic, { root, serve: false });
  app.get('/', hidden, (_request, reply) => sendPage(reply, 'index.html'));
  for (const script of ['widget.js', 'widget-points.js'])
    app.get(`/${script}`, hidden, (_request, reply) =>
      reply
        .headers({ 'access-control-allow-origin': '*', 'cross-origin-resource-policy': 'cross-origin' })
        .sendFile(script, root, { maxAge: '5m' }),
    );
  // An asset's name holds a hash of its content.
  app.get<{ Params: { file: string } }>('/assets/:file', hidden, (request, reply) =>
    reply.sendFile(request.params.file, join(root, 'assets'), { maxAge: '1y', immutable: true }),
  );
}
