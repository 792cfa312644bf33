import { expect, test } from 'vitest';
import { until } from '../support/until.js';
import { ADMIN_KEY, rawConnection, serve, U } from './client.js';

const head = (line, key = ADMIN_KEY) => `${line} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${key}\r\n\r\n`;
const statusesIn = (text) => [...text.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => Number(status));

test('requests that are sent without waiting get whole answers, in order', async () => {
  const { server, p } = await serve();
  const connection = await rawConnection(server.url);
  const lines = ['POST /v1/programs/p/users/bo/check-ins', `HEAD ${U}`, `GET ${U}?no=1`, `GET ${U}%E7%AD%BE`];
  connection.socket.write(lines.map((line) => head(line)).join(''));
  const json = JSON.stringify(await p.status('mei签'));
  await until(() => connection.received.endsWith(`\r\n\r\n${json}`));
  expect(statusesIn(connection.received)).toEqual([201, 200, 400, 200]);
  const [, , ofHead, , last] = connection.received.split('HTTP/1.1 ');
  expect(ofHead).toMatch(/\r\n\r\n$/);
  expect(last).toContain(
    `content-type: application/json; charset=utf-8\r\ncontent-length: ${Buffer.byteLength(json)}\r\n`,
  );
});
