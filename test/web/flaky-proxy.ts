// A loopback HTTP proxy that stands between a page and the test's own server, and fails the requests that a test names.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * `url` is the server's URL through the proxy, and `requests` lists what came, as `{ line, body, key }`. A line is such as
 * "POST /v1/tokens". Preflights are neither listed nor failed.
 *
 * `fail(which, how, { times })` fails the requests whose line matches a pattern, or that a function picks:
 *
 * | `how`          | The server gets it | The page gets            |
 * | -------------- | ------------------ | ------------------------ |
 * | 'drop request' | never              | a broken connection      |
 * | 'lose reply'   | at once            | a broken connection      |
 * | 'hold request' | after `end()`      | the reply, after `end()` |
 * | 'hold reply'   | at once            | the reply, after `end()` |
 * | a status       | never              | that status              |
 *
 * It gives `{ hits, end }`. A hit is counted once the fault has happened.
 */
export async function startFlakyProxy(serverUrl) {
  const faults = [];
  const requests = [];

  function faultFor(seen) {
    const fault = faults.find(({ left, picks }) => left > 0 && picks(seen));
    if (fault) fault.left--;
    return fault;
  }

  async function relay(request, response) {
    const { method, url, headers } = request;
    const body = await buffer(request);
    const seen = {
      line: `${method} ${url}`,
      body: body.length > 0 ? JSON.parse(body) : undefined,
      key: headers['idempotency-key'],
    };
    if (method !== 'OPTIONS') requests.push(seen);
    const fault = method === 'OPTIONS' ? undefined : faultFor(seen);
    const strikes = (how) => fault?.how === how && ++fault.hits;

    if (strikes('drop request')) return cut(response);
    if (typeof fault?.how === 'number' && strikes(fault.how))
      return response.writeHead(fault.how, { 'access-control-allow-origin': '*' }).end();
    if (strikes('hold request')) await fault.ended;
    const { port } = new URL(serverUrl);
    const [reply] = await once(send({ host: '127.0.0.1', port, method, path: url, headers }).end(body), 'response');
    const replyBody = await buffer(reply);
    if (strikes('lose reply')) return cut(response);
    if (strikes('hold reply')) await fault.ended;
    response.writeHead(reply.statusCode, reply.headers).end(replyBody);
  }

  const server = createServer((request, response) => relay(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    fail(which, how, { times = Infinity } = {}) {
      const picks = which instanceof RegExp ? ({ line }) => which.test(line) : which;
      const fault = { picks, how, left: times, hits: 0 };
      fault.ended = new Promise((resolve) => {
        fault.end = () => {
          fault.left = 0;
          resolve();
        };
      });
      faults.push(fault);
      return fault;
    },
  };
}

/** Breaks off in the middle of a reply. A browser that gets no byte at all may quietly send the request again. */
function cut(response) {
  response.writeHead(200, { 'access-control-allow-origin': '*', 'content-length': 2 });
  response.write('{', () => response.destroy());
}
