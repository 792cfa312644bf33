// Daybit's own servers and workers, as real processes.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { binary, environmentOf } from '../support/cli.js';
import { freePort } from '../support/servers.js';
import { temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';
import { startProxy } from './proxy.js';

const KEY = 'a-key-for-the-fault-suite-0123456789';

/** `kill` is `kill -9`. `shell` runs first, in the process's own shell. */
export function launch(args, storage, { main = binary, shell = ':' } = {}) {
  const env = { PATH: process.env.PATH, DAYBIT_API_KEY: KEY, ...environmentOf(storage) };
  const child = spawn('sh', ['-c', `${shell}; exec "$@"`, 'sh', process.execPath, main, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const running = {
    log: '',
    pid: child.pid,
    ended: once(child, 'close'),
    kill: () => Promise.all([child.kill('SIGKILL'), running.ended]),
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      running.log = `${running.log}${text}`.slice(-4000);
    });
  }
  onTestFinished(running.kill);
  return running;
}

export async function serve(storage, { flags = [], ...how } = {}) {
  const port = await freePort();
  let running;
  const server = {
    /** Gives `{ status, body }`, with status 0 if no answer came. */
    async send(method, path, body, headers = {}) {
      try {
        // A third of the processor time of `fetch`, which the servers under test need more.
        const sending = request(`http://127.0.0.1:${port}${path}`, {
          method,
          headers: { authorization: `Bearer ${KEY}`, ...(body && { 'content-type': 'application/json' }), ...headers },
          timeout: 30_000,
        });
        sending.on('timeout', () => sending.destroy(new Error('No answer in 30 s.'))).on('error', () => {});
        const [response] = await once(sending.end(body && JSON.stringify(body)), 'response');
        return { status: response.statusCode, body: await json(response) };
      } catch (error) {
        return { status: 0, body: { detail: error.message } };
      }
    },
    async start(nextHow = how) {
      running = launch(['serve', '--port', `${port}`, ...flags], storage, nextHow);
      await until(async () => (await server.send('GET', '/readyz')).status === 200 || sleep(75, false), 60_000).catch(
        () => expect.fail(running.log),
      );
      return server;
    },
    kill: () => running.kill(),
    freeze: () => process.kill(running.pid, 'SIGSTOP'),
    thaw: () => process.kill(running.pid, 'SIGCONT'),
  };
  return server.start();
}

/** The binary of a copy of the build in which some code has been replaced: `[file, code, replacement]` for each. */
export function buildWith(...edits) {
  const [root, folder] = [resolve(dirname(binary), '../..'), temporaryFolder()];
  cpSync(join(root, 'dist'), join(folder, 'dist'), { recursive: true });
  cpSync(join(root, 'package.json'), join(folder, 'package.json'));
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  for (const [file, code, replacement] of edits) {
    const path = join(folder, 'dist', file);
    const text = readFileSync(path, 'utf8');
    expect(text).toContain(code);
    writeFileSync(
      path,
      text.replaceAll(code, () => replacement),
    );
  }
  // The binary itself is a bundle, which was made before these edits.
  return join(folder, 'dist/cli/run.js');
}

/** Runs a command through a proxy, and kills it once it has sent `count` requests that match. */
export async function killAfter(args, storage, through, pattern, count) {
  const proxy = await startProxy(storage[through]);
  const running = launch(args, { ...storage, [through]: proxy.url });
  let seen = 0;
  proxy.onRequest = (text) => {
    if (!pattern.test(text) || ++seen < count) return false;
    running.kill();
    return 'drop reply';
  };
  expect(await running.ended, running.log).toEqual([null, 'SIGKILL']);
}
