// The package as a user gets it. Its dependencies are links into the checkout, which spares a download and two native
// builds. Only those that it declares are linked, so it can reach no other.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import ts from 'typescript';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { until } from '../support/until.js';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
const folder = mkdtempSync(join(tmpdir(), 'daybit-package-'));
const [source, app] = [join(folder, 'source'), join(folder, 'app')];
const tarball = join(source, `daybit-${manifest.version}.tgz`);
const installed = join(app, 'node_modules/daybit');

const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DAYBIT_|npm_|NODE_)/.test(name)));

async function run(command, args, cwd = app) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}
const tool = (name) => join(checkout, 'node_modules/.bin', name);
const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

beforeAll(async () => {
  // Packing runs `prepare`, so it happens in a copy, where no build can disturb the tests that are using dist/.
  const isCopied = (path) => !['node_modules', '.git'].some((name) => path === join(checkout, name));
  cpSync(checkout, source, { recursive: true, filter: isCopied });
  symlinkSync(join(checkout, 'node_modules'), join(source, 'node_modules'));
  await run('npm', ['pack'], source);

  mkdirSync(installed, { recursive: true });
  writeFileSync(join(app, 'package.json'), JSON.stringify({ type: 'module', dependencies: { daybit: '*' } }));
  await run('tar', ['-xzf', tarball, '--strip-components=1'], installed);
  // This links the binary, as an install does.
  await run('npm', ['rebuild', '--ignore-scripts']);
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    const link = join(app, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(checkout, 'node_modules', name), link);
  }
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('publint finds nothing', async () => {
  expect(await run(tool('publint'), ['run', tarball, '--strict'])).toContain('All good');
});

test('it holds the build and the manual, and no sources', () => {
  const others = readdirSync(installed).filter((name) => !name.startsWith('README'));
  expect(others.sort()).toEqual([
    'CHANGELOG.md',
    'CONTRIBUTING.md',
    'LICENSE',
    'dist',
    'docs',
    'examples',
    'package.json',
  ]);
});

test('it declares exactly the packages that it imports', () => {
  const imported = readdirSync(installed, { recursive: true })
    .filter((path) => /\.(js|d\.ts)$/.test(path) && !path.startsWith('dist/web/'))
    .flatMap((path) => ts.preProcessFile(readFileSync(join(installed, path), 'utf8'), true, true).importedFiles)
    .map(({ fileName }) => fileName)
    .filter((specifier) => !specifier.startsWith('.') && !isBuiltin(specifier));
  expect([...new Set(imported.map(packageOf))].sort()).toEqual(Object.keys(manifest.dependencies).sort());
});

test('it has every Lua script', () => {
  expect(readdirSync(join(installed, 'dist/redis/lua'))).toEqual(readdirSync(join(checkout, 'src/redis/lua')));
  const migrationsIn = (folder) => readdirSync(join(folder, 'sql/migrations'), { recursive: true }).sort();
  expect(migrationsIn(join(installed, 'dist'))).toEqual(migrationsIn(join(checkout, 'src')));
});

test('a strict TypeScript program compiles and checks a user in', async () => {
  cpSync(new URL('../fixtures/consumer.ts', import.meta.url), join(app, 'main.ts'));
  const strict = ['--strict', '--exactOptionalPropertyTypes', '--noUncheckedIndexedAccess', '--skipLibCheck', 'false'];
  await run(tool('tsc'), [...strict, '--module', 'nodenext', '--lib', 'es2023', '--types', 'node', 'main.ts']);
  expect(await run(process.execPath, ['main.js'])).toBe('recorded 1 10 invalid_input\n');
});

test('the library on SQLite loads no HTTP server and no other driver', async () => {
  cpSync(new URL('../fixtures/loaded-scripts.mjs', import.meta.url), join(app, 'loaded-scripts.mjs'));
  const { afterImport, afterCheckIn } = JSON.parse(await run(process.execPath, ['loaded-scripts.mjs']));
  const heavy = ['fastify', 'pino', 'prom-client', 'commander', 'better-sqlite3', 'mysql2', 'pg', 'ioredis'];
  const heavyAmong = (urls) => heavy.filter((name) => urls.some((url) => url.includes(`/node_modules/${name}/`)));
  expect(heavyAmong(afterImport)).toEqual([]);
  expect(heavyAmong(afterCheckIn)).toEqual(['better-sqlite3']);
  expect(afterCheckIn.filter((url) => /daybit\/dist\/(http|cli)\//.test(url))).toEqual([]);
});

test('the binary serves the API, the dashboard, the widget and the reference', async () => {
  const key = 'a-key-for-this-test-only-0123456789';
  const server = spawn(join(app, 'node_modules/.bin/daybit'), ['serve', '--port', '0'], {
    cwd: app,
    env: { ...env, DAYBIT_API_KEY: key },
  });
  const ended = once(server, 'close');
  onTestFinished(() => void server.kill('SIGKILL'));
  let output = '';
  for (const stream of [server.stdout, server.stderr]) {
    stream.on('data', (text) => {
      output += text;
    });
  }
  const origin = await until(() => {
    expect(output).toMatch(/http:\/\/127\.0\.0\.1:\d+\D/);
    return /http:\/\/127\.0\.0\.1:\d+/.exec(output)[0];
  }, 60_000);
  const get = async (path) => {
    const response = await fetch(new URL(path, origin));
    expect(response.status, path).toBe(200);
    return response.text();
  };

  const checkIn = await fetch(`${origin}/v1/programs/daily/users/mei/check-ins`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}` },
  });
  expect(await checkIn.json()).toMatchObject({ outcome: 'recorded', status: { streak: 1 } });

  const assets = (await get('/')).match(/assets\/[^"]+/g);
  expect(assets).toEqual(expect.arrayContaining([expect.stringMatching(/\.js$/), expect.stringMatching(/\.css$/)]));
  for (const asset of assets) await get(asset);
  expect(await get('/widget.js')).toContain('customElements');
  expect(await get('/widget-points.js')).toContain('CSSStyleSheet');
  expect(await get('/docs')).toContain('swagger-ui');

  server.kill('SIGTERM');
  expect(await ended).toEqual([0, null]);
});

test('the lockfile names no registry', () => {
  expect(readFileSync(join(checkout, 'package-lock.json'), 'utf8')).not.toContain('"resolved"');
});
