// The examples of docs/points.md, run one after the other under the page's own rules.
import { readFileSync } from 'node:fs';
import { format } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { stage } from '../support/scenario.js';
import { storages } from '../support/storage.js';

const page = readFileSync(new URL('../../docs/points.md', import.meta.url), 'utf8');
const matchesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);

test('the examples print what their comments say', async () => {
  const { daybit } = await stage(storages[0]);
  await daybit.programs.put('shop', parse(matchesIn(page, /```yaml\n(.*?)```/gs)[0]));
  const code = matchesIn(page, /```js\n(.*?)```/gs).join('');
  const printed = [];
  const log = (...values) => printed.push(format(...values));
  await new Function('shop', 'console', `return (async () => {${code}})()`)(daybit.program('shop'), { log });
  expect(printed).not.toEqual([]);
  expect(printed).toEqual(matchesIn(code, /\/\/ → (.*)/g));
});
