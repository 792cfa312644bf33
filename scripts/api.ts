// Writes docs/api.d.ts from the built package.
import { writeFileSync } from 'node:fs';
import { publicTypes } from './public-types.js';

writeFileSync(new URL('../docs/api.d.ts', import.meta.url), publicTypes());
