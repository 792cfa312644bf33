import { expect, test } from 'vitest';
import { cliOn } from '../support/cli.js';

test('saving a subscriber again changes only what is given', async () => {
  const [url, secret] = ['http://127.0.0.1:1/hook', `whsec_${'A'.repeat(32)}`];
  const put = cliOn().json.bind(null, 'webhooks', 'put', 'shop');
  await put(url, '--types', 'check_in');
  expect(await put(url, '--secret', secret)).toMatchObject({ types: ['check_in'] });
  expect(await put('--no-types')).toEqual({ name: 'shop', url, types: null, secret });
});
