import { expect, test } from 'vitest';
import { cliOn, runCli } from '../support/cli.js';

test('saving a subscriber again changes only what is given', async () => {
  const [url, secret] = ['http://127.0.0.1:1/hook', `whsec_${'A'.repeat(32)}`];
  const put = cliOn().json.bind(null, 'webhooks', 'put', 'shop');
  await put(url, '--types', 'check_in');
  expect(await put(url, '--secret', secret)).toMatchObject({ types: ['check_in'] });
  expect(await put('--no-types')).toEqual({ name: 'shop', url, types: null, secret });
});

test('--if-new takes no name in use, also where all subscribers share the secret of the environment', async () => {
  const options = { cwd: cliOn().cwd, env: { DAYBIT_WEBHOOK_SECRET: `whsec_${'A'.repeat(32)}` } };
  const put = (path) => runCli(['webhooks', 'put', 'shop', `http://127.0.0.1:1/${path}`, '--if-new'], options);
  expect((await put('first')).stdout).toMatch(/shop +http:\S+first/);
  expect((await put('second')).stderr).toMatch(/There is a subscriber "shop" already/);
});
