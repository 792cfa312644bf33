import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An endpoint on loopback that keeps what it is sent. It answers with `status`, or not at all while that is null. */
export async function startReceiver() {
  const receiver = { status: 200, received: [], url: '' };
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => null);
    if (body === null) return;
    receiver.received.push({ headers: request.headers, body, status: receiver.status });
    if (receiver.status !== null) response.writeHead(receiver.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/hook` });
}
