// Node takes about a millisecond to load a module, and a command needs some hundreds. So the binary is Daybit's own
// modules joined into a few files, which starts a third sooner. Its dependencies stay apart.
import { join } from 'node:path';
import { build } from 'esbuild';

/** Makes `cli/main.js` from the compiled modules in a `dist` folder. */
export async function bundleCli(dist) {
  await build({
    entryPoints: { main: join(dist, 'cli/run.js') },
    // Modules find the Lua scripts, the migrations, the pages and package.json by paths that hold in any folder of this depth.
    outdir: join(dist, 'cli'),
    chunkNames: 'part-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    logLevel: 'error',
  });
}
