import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { publicTypes } from '../../scripts/public-types.js';

const committed = readFileSync(new URL('../../docs/api.d.ts', import.meta.url), 'utf8');

test('docs/api.d.ts has the public types of the build', () => {
  expect(publicTypes(), 'If the change is meant, run `npm run api`').toBe(committed);
});

test('docs/api.d.ts shows what was inferred, and not what it was inferred from', () => {
  expect(committed).not.toMatch(/\b(zod|Zod\w+|typeof|Methods|Operation|Given|any(?!'))\b/);
});
