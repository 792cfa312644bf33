// Vite's loader makes every use of an import a call to a getter, and so the source runs much slower in a test than in
// Node. So a whole run builds first, and its tests import that build where they name the source. Node loads it itself.
import { execFileSync } from 'node:child_process';
import { dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const source = fileURLToPath(new URL('../../src/', import.meta.url));
const built = fileURLToPath(new URL('../../dist/', import.meta.url));

export const builtSource = {
  name: 'built-source',
  enforce: 'pre',
  resolveId(id, importer) {
    const path = importer && id.startsWith('.') ? resolve(dirname(importer), id) : '';
    return path.startsWith(source) ? join(built, relative(source, path)) : null;
  },
};

export default function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
}
