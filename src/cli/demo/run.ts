import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setInterval } from 'node:timers/promises';
import { isExposed } from '../../http/exposure.js';
import { sendPage } from '../../http/pages.js';
import { startServer } from '../../http/server.js';
import { openDaybit } from '../../index.js';
import { print, tell } from '../output.js';
import { fill, simulateHeartbeats } from './fill.js';
import { VISITOR } from './people.js';
import { ADMIN } from './support.js';

const HEARTBEAT_MS = 10_000;

/** Serves until a signal ends the process. The database is thrown away, so nothing needs to be finished first. */
export async function runDemo(host: string, port: number, timeZone: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'daybit-demo-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(0));

  tell('Inventing a year of activity…');
  const database = join(folder, 'demo.db');
  await fill(database, timeZone);
  const daybit = await openDaybit({ database });
  try {
    await daybit.webhooks.handle('crm', () => {}, { ...ADMIN, types: ['check_in', 'streak_lost'] });
    daybit.startWorker();
    await simulateHeartbeats(daybit);
    const server = await startServer(daybit, {
      host,
      port,
      extend(app) {
        const open = { config: { access: 'public' as const } };
        app.get('/demo', open, (_request, reply) => sendPage(reply, 'sample.html'));
        // An application would issue this for whoever is signed in.
        app.get('/demo-token', open, () =>
          daybit.tokens.issue({
            user: VISITOR,
            programs: ['daily', 'festival', 'study'],
            can: ['read', 'check_in', 'progress', 'make_up'],
          }),
        );
      },
    });
    const key = isExposed({ host }) ? null : (await daybit.keys.create({ role: 'admin', label: 'demo' })).key;
    print(`Dashboard  ${server.url}/${key ? `#key=${key}` : ''}\nWidget     ${server.url}/demo`);
    if (!key) tell(`To sign in, make a key with \`daybit keys create --database ${database}\`.`);
    tell('Every user here is invented. Ctrl-C stops the demo and deletes its database.');
    for await (const _ of setInterval(HEARTBEAT_MS)) await simulateHeartbeats(daybit);
  } finally {
    await daybit.close();
  }
}
