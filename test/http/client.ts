// A listening server, and a client that holds every answer against what its route declares.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { pino } from 'pino';
import { expect, onTestFinished } from 'vitest';
import { problemShape } from '../../src/http/problems.js';
import { routeTable } from '../../src/http/route-table.js';
import { startServer } from '../../src/http/server.js';
import { stage } from '../support/scenario.js';
import { storages } from '../support/storage.js';

export const ADMIN_KEY = 'an-admin-key-for-the-tests';
export const routes = Object.values(routeTable).flat();
export const U = '/v1/programs/p/users/mei';
export const RULES = {
  makeUp: { windowDays: 7 },
  rewards: [{ id: 'daily', count: 'total', every: 1, give: { points: 10 } }],
};

function routeAt(method, path) {
  const matches = (route) => new RegExp(`^${route.path.replace(/\{\w+\}/g, '[^/]*')}(\\?|$)`).test(path);
  return routes.find((route) => route.method === method && matches(route));
}

function expectDeclared(method, path, { status, headers, body }) {
  if (headers.get('content-type')?.startsWith('application/problem+json')) {
    expect(problemShape.parse(body)).toEqual({ ...body, status });
    return;
  }
  const route = routeAt(method, path);
  if (!route) return;
  expect(Object.keys(route.answers), route.id).toContain(String(status));
  // Parsing drops what is not declared, so an undeclared field fails too.
  expect(route.answers[status][1]?.parse(body) ?? null, route.id).toEqual(body === '' ? null : body);
}

/** Gives `call('POST /v1/…', body?, { key?, headers? })`. A body that is text is sent as it is; a null key is not sent. */
export function clientOf(url) {
  return async (line, body, { key = ADMIN_KEY, headers = {} } = {}) => {
    const [method, path] = line.split(' ');
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(key !== null && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        // A route that needs a key gets a new one, unless the test gives its own.
        ...(routeAt(method, path)?.needsIdempotencyKey && { 'idempotency-key': randomUUID() }),
        ...headers,
      },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const isJson = method !== 'HEAD' && response.headers.get('content-type')?.includes('json');
    const answer = {
      status: response.status,
      headers: response.headers,
      body: await response[isJson ? 'json' : 'text'](),
    };
    if (method !== 'HEAD') expectDeclared(method, path, answer);
    return answer;
  };
}

/** A stage with the program `p`, served on a free port. `log` gathers the lines of the server's log. */
export async function serve({ storage = storages[0], rules = RULES, library = {}, level = 'info', ...options } = {}) {
  const staged = await stage(storage, rules, library);
  const log = [];
  const logger = pino({ level }, { write: (line) => log.push(JSON.parse(line)) });
  const server = await startServer(staged.daybit, { port: 0, adminKey: ADMIN_KEY, logger, ...options });
  onTestFinished(() => server.close());
  const token = async (can, more) =>
    (await staged.daybit.tokens.issue({ user: 'mei', can, programs: ['p'], rooms: ['lobby'], ...more })).token;
  return { ...staged, server, log, token, call: clientOf(server.url) };
}

export const failure = (status, code, detail = /./) => ({
  status,
  body: { code, detail: expect.stringMatching(detail) },
});

/** A connection on which a test writes HTTP by hand. */
export async function rawConnection(url) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').setEncoding('utf8');
  onTestFinished(() => void socket.destroy());
  const connection = { socket, received: '', closed: new Promise((resolve) => socket.on('close', resolve)) };
  socket.on('data', (text) => (connection.received += text)).on('error', () => {});
  await once(socket, 'connect');
  return connection;
}

export const checkInHead = (user, bytes, more = '') =>
  `POST /v1/programs/p/users/${user}/check-ins HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${ADMIN_KEY}\r\n` +
  `Content-Type: application/json\r\nContent-Length: ${bytes}\r\n${more}\r\n`;
