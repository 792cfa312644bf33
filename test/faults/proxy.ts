import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/**
 * A loopback proxy in front of one of the test's own servers. `url` is the server's URL through the proxy.
 * `onRequest(text)` sees what a client sends, and can answer 'drop reply': the server gets it, the client is cut off.
 * If it answers with a promise, the server gets it too, and the reply hangs until that promise is fulfilled.
 * If it answers `{ end, instead }`, the client gets the bytes `instead` once the server's reply has ended with `end`.
 */
export async function startProxy(serverUrl) {
  let target = new URL(serverUrl);
  const sockets = new Set();
  const proxy = {
    url: '',
    isCut: false,
    onRequest: (_text) => {},
    cut() {
      proxy.isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    /** New connections go to another of the test's servers. Those that are open stay, as after a change of DNS. */
    retarget(otherUrl) {
      target = new URL(otherUrl);
    },
    restore() {
      proxy.isCut = false;
    },
  };
  const server = createServer({ noDelay: true }, (client) => {
    if (proxy.isCut) return client.destroy();
    const upstream = connect({ host: '127.0.0.1', port: Number(target.port), noDelay: true });
    let dropsReply = false;
    let held;
    let swap;
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => sockets.delete(socket) && other.destroy());
    }
    client.on('data', (bytes) => {
      const verdict = proxy.onRequest(bytes.toString('latin1'));
      dropsReply ||= verdict === 'drop reply';
      if (verdict instanceof Promise) held = verdict;
      if (verdict?.instead) swap = { ...verdict, reply: '' };
      upstream.write(bytes);
    });
    upstream.on('data', (bytes) => {
      if (dropsReply) client.destroy();
      else if (swap) {
        swap.reply += bytes.toString('latin1');
        if (!swap.reply.endsWith(swap.end)) return;
        client.write(swap.instead);
        swap = undefined;
      } else if (held) held.then(() => client.write(bytes));
      else client.write(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    proxy.cut();
    server.close();
  });
  return Object.assign(proxy, { url: Object.assign(new URL(serverUrl), { port: server.address().port }).href });
}
