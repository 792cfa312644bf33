import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setInterval } from 'node:timers/promises';
import { isExposed } from '../../http/exposure.js';
import { startServer } from '../../http/server.js';
import { type Daybit, openDaybit } from '../../index.js';
import { print, tell } from '../output.js';
import { fill } from './fill.js';
import { addSampleRoutes } from './sample.js';
import { ADMIN } from './support.js';

const HEARTBEAT_MS = 10_000;

/** A heartbeat from a crowd that changes a little each time. */
async function simulateHeartbeats(daybit: Daybit): Promise<void> {
  const crowd = await daybit.analytics.usersPage({ tag: 'ios' }, { limit: 120 });
  const heartbeats = Object.entries({ app: 0.7, classroom: 0.2, web: 0.1 }).flatMap(([room, share]) =>
    crowd.users
      .filter(() => Math.random() < share)
      .map((user) => daybit.presence(room, { timeoutSeconds: 15 }).heartbeat(user)),
  );
  await Promise.all(heartbeats);
}

/** Serves until a signal ends the process. The database is thrown away, so nothing needs to be finished first. */
export async function runDemo(host: string, port: number, timeZone: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'daybit-demo-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));

  tell('Inventing a year of activity…');
  const database = join(folder, 'demo.db');
  await fill({ database, timeZone });
  const daybit = await openDaybit({ database });
  try {
    await daybit.webhooks.handle('crm', () => {}, { ...ADMIN, types: ['check_in', 'streak_lost'] });
    daybit.startWorker();
    await simulateHeartbeats(daybit);
    const server = await startServer(daybit, { host, port, extend: (app) => addSampleRoutes(app, daybit) });
    const key = isExposed({ host }) ? null : (await daybit.keys.create({ role: 'admin', label: 'demo' })).key;
    print(`Dashboard  ${server.url}/${key ? `#key=${key}` : ''}\nWidget     ${server.url}/demo`);
    if (!key) tell(`To sign in, make a key with \`daybit keys create --database ${database}\`.`);
    tell('Every user here is invented. Ctrl-C stops the demo and deletes its database.');
    for await (const _ of setInterval(HEARTBEAT_MS)) await simulateHeartbeats(daybit);
  } finally {
    await daybit.close();
  }
}
