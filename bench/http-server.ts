// One side of the HTTP benchmark, as a process of its own.
import Fastify from 'fastify';
import { startServer } from '../dist/http/server.js';
import { openClassic } from './classic.js';
import { openWithClock } from './population.js';

const { side, storage, day, key } = JSON.parse(process.argv[2]);

if (side === 'daybit') {
  const { daybit } = await openWithClock(storage, { day });
  process.on('message', () => daybit.flush().then(() => process.send('settled')));
  process.send((await startServer(daybit, { port: 0, adminKey: key })).url);
} else {
  const classic = await openClassic(storage);
  const app = Fastify().post('/v1/programs/:program/users/:user/check-ins', async ({ headers, params }, reply) => {
    if (headers.authorization !== `Bearer ${key}`) return reply.code(401).send();
    reply.code(201);
    return classic[params.program === 'tuned' ? 'tunedCheckIn' : 'checkIn'](params.user, day);
  });
  process.on('message', () => process.send('settled'));
  process.send(await app.listen({ host: '127.0.0.1', port: 0, backlog: 1024 }));
}
