// A loopback proxy between a client and the test's own server, which fails requests in the order that a test lists.
import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Each fault gets the client's response, and `forward`, which resolves with the server's reply once it has committed. */
export const faults = {
  none: async (response, forward) => {
    const { statusCode, headers, body } = await forward();
    response.writeHead(statusCode, headers).end(body);
  },
  dropRequest: (response) => response.destroy(),
  dropReply: (response, forward) => forward().then(() => response.destroy()),
  hang: (_response, forward) => forward(),
  cutReply: (response, forward) => halfOf(response, forward).then(() => response.destroy()),
  stallReply: (response, forward) => halfOf(response, forward),
  answer:
    (status, headers = {}) =>
    (response) =>
      response.writeHead(status, headers).end('<h1>From the proxy</h1>'),
  answerAfterCommit: (status) => (response, forward) => forward().then(() => faults.answer(status)(response)),
};

async function halfOf(response, forward) {
  const { statusCode, headers, body } = await forward();
  await new Promise((sent) => response.writeHead(statusCode, headers).write(body.subarray(0, body.length / 2), sent));
}

/** Each request takes the next fault of `plan`, and is listed in `requests`. */
export async function startProxy(serverUrl) {
  const proxy = { url: '', plan: [], requests: [] };

  async function relay(request, response) {
    const { method, url: path, headers } = request;
    const body = await buffer(request);
    proxy.requests.push({ key: headers['idempotency-key'], atMs: performance.now() });
    await (proxy.plan.shift() ?? faults.none)(response, async () => {
      const [reply] = await once(send(serverUrl, { method, path, headers, agent: false }).end(body), 'response');
      return { statusCode: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
    });
  }

  const server = createServer((request, response) => relay(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}
