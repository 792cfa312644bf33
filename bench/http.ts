import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { contest, IN_FLIGHT, median, percentile, print, rateOf, times, whole } from './measure.js';
import { startChild } from './rig.js';

/** The least that a client can do, since it shares the cores with what it measures. */
export async function openConnection(url, key) {
  const socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  let [reply, answer] = ['', null];
  socket.on('data', (text) => {
    reply += text;
    const length = /content-length: (\d+)/i.exec(reply)?.[1];
    if (length && reply.length >= reply.indexOf('\r\n\r\n') + 4 + Number(length)) answer(reply);
  });
  const send = (method) => (path) =>
    new Promise((resolve) => {
      [reply, answer] = ['', resolve];
      socket.write(
        `${method} ${path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${key}\r\nContent-Length: 0\r\n\r\n`,
      );
    });
  return { post: send('POST'), get: send('GET'), close: () => socket.destroy() };
}

export async function overHttp({ storage, defer, day, deal }) {
  const key = randomUUID();
  const start = async (side) => {
    const { child, message: url, stop } = await startChild('http-server.ts', { side, storage, day, key });
    const connections = [];
    for (let count = 0; count < IN_FLIGHT; count++) connections.push(await openConnection(url, key));
    defer(() => Promise.all([...connections.map(({ close }) => close()), stop()]));
    const take = deal();
    return async (program, calls = 30_000) => {
      const latencies = [];
      const call = async (user, caller) => {
        const sent = performance.now();
        const reply = await connections[caller].post(`/v1/programs/${program}/users/${user}/check-ins`);
        latencies.push(performance.now() - sent);
        assert.ok(reply.startsWith('HTTP/1.1 201'), reply);
      };
      const rate = await rateOf(take(calls), IN_FLIGHT, call, () => child.send('settle') && once(child, 'message'));
      return { rate, p99: percentile(latencies, 0.99) };
    };
  };
  const [classic, daybit] = [await start('classic'), await start('daybit')];
  await classic('p', 10_000);
  await daybit('p', 10_000);
  const results = await contest({
    'classic recipe': () => classic('p'),
    'tuned recipe': () => classic('tuned'),
    Daybit: () => daybit('p'),
  });

  const medianOf = (rounds, field) => median(rounds.map((round) => round[field]));
  const baseline = medianOf(results['classic recipe'], 'rate');
  print(`The same over HTTP, with authentication, ${IN_FLIGHT} connections`, [
    ['', 'a second', 'ratio', 'p99 ms'],
    ...Object.entries(results).map(([name, rounds]) => [
      name,
      whole(medianOf(rounds, 'rate')),
      times(medianOf(rounds, 'rate') / baseline),
      whole(medianOf(rounds, 'p99')),
    ]),
  ]);
}
