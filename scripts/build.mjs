// Compiles the library into dist/, beside the Lua scripts that it loads.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [tsc], { stdio: 'inherit' });
cpSync('src/redis/lua', 'dist/redis/lua', { recursive: true });
chmodSync('dist/cli/main.js', 0o755);
await import('../web/build.mjs');
