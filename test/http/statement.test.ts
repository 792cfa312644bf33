import { expect, test } from 'vitest';
import { failure, serve, U } from './client.js';

const PAGE = `GET ${U}/statement?asset=points`;

test('a statement shows of each program only what the credential may see, and its balances run on', async () => {
  const { daybit, p, call, token } = await serve();
  await daybit.programs.put('secret', { wallet: 'p', tasks: [{ id: 'survey', give: { points: 50, gems: 1 } }] });
  const remarks = { note: 'thanks', privateNote: 'watch her', actor: 'kai', idempotencyKey: 'case-7' };
  await daybit.program('secret').completeTask('mei', 'survey', remarks);
  await p.spend('mei', { points: 20 }, remarks);
  const linesFor = async (key) => (await call(PAGE, undefined, { key })).body.lines;
  const { lines } = await p.statement('mei', { asset: 'points' });
  expect(await linesFor()).toEqual(lines);

  const own = lines.map(({ entry: { privateNote, actor, key, ...entry }, ...line }) => ({ ...line, entry }));
  expect(await linesFor(await token(['read'], { programs: ['p', 'secret'] }))).toEqual(own);
  const { id, at } = lines[1].entry;
  const entry = { id, at, kind: 'task', changes: [{ asset: 'points', amount: 50 }] };
  const unnamed = { program: null, entry, amount: 50, balance: 50 };
  expect(await linesFor(await token(['read']))).toEqual([own[0], unnamed]);
  const limited = await daybit.keys.create({ role: 'read', programs: ['p'] });
  expect(await linesFor(limited.key)).toEqual([lines[0], unnamed]);
});

test('a statement is paged by its cursor, and names a field that is wrong', async () => {
  const { p, call } = await serve();
  for (const points of [1, 2]) await p.grant('mei', { points });
  const { nextCursor } = (await call(`${PAGE}&limit=1`)).body;
  expect((await call(`${PAGE}&cursor=${nextCursor}`)).body).toMatchObject({
    lines: [{ balance: 1 }],
    nextCursor: null,
  });
  expect(await call(`${PAGE}&cursor=1-1`)).toMatchObject(failure(400, 'invalid_input', /^cursor is not one/));
  expect(await call(`GET ${U}/statement`)).toMatchObject(failure(400, 'invalid_input', /^query.asset/));
});
