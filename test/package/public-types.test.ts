import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { publicTypes } from '../../scripts/public-types.js';

test('docs/api.d.ts has the public types of the build', () => {
  const committed = readFileSync(new URL('../../docs/api.d.ts', import.meta.url), 'utf8');
  expect(publicTypes(), 'If the change is meant, run `npm run api`').toBe(committed);
});
