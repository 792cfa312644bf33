// Writes docs/openapi.json from the route table.
import { writeFileSync } from 'node:fs';
import { openApiDocument } from '../src/http/openapi.js';

writeFileSync(new URL('../docs/openapi.json', import.meta.url), `${JSON.stringify(openApiDocument(), null, 2)}\n`);
