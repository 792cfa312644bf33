// Follows the Dockerfile without Docker: each stage is a folder, which gets only what Docker would give it. The packages
// are links into the checkout, which spares a download and two native builds.
import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../support/servers.js';
import { temporaryFolder } from '../support/storage.js';
import { until } from '../support/until.js';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const run = promisify(execFile);
const machine = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(DAYBIT_|npm_|NODE_)/.test(name)));

function linesOf(name) {
  const lines = readFileSync(join(checkout, name), 'utf8').replaceAll('\\\n', ' ').split('\n');
  return lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));
}

/** What Docker sends to a build. The ignore file leaves out everything, and then names what comes back. */
function makeContext() {
  const [first, ...exceptions] = linesOf('.dockerignore');
  expect(first).toBe('*');
  const context = temporaryFolder();
  for (const line of exceptions) {
    expect(line).toMatch(/^![\w./-]+$/);
    cpSync(join(checkout, line.slice(1)), join(context, line.slice(1)), { recursive: true });
  }
  return context;
}

function linkPackages(folder, kinds) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  expect(existsSync(join(folder, 'package-lock.json'))).toBe(true);
  rmSync(join(folder, 'node_modules'), { recursive: true, force: true });
  for (const name of kinds.flatMap((kind) => Object.keys(manifest[kind]))) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(checkout, 'node_modules', name), link);
  }
}

async function runStep({ root, folder }, command) {
  const [program, ...args] = command.split(/\s+/);
  if (command.startsWith('npm ci ')) linkPackages(folder, ['dependencies', 'devDependencies']);
  else if (command.startsWith('npm prune --omit=dev')) linkPackages(folder, ['dependencies']);
  else if (command.includes('npm rebuild ')) return;
  else if (command.startsWith('npm run ')) await run(program, args, { cwd: folder, env: machine });
  else if (command.startsWith('ln -s ')) {
    mkdirSync(dirname(join(root, args[2])), { recursive: true });
    symlinkSync(join(root, args[1]), join(root, args[2]));
  } else if (command.startsWith('install -d ')) mkdirSync(join(root, args.at(-1)));
  else throw new Error(`This test cannot follow the step "${command}".`);
}

function copy(from, sources, target) {
  for (const source of sources) {
    const isIntoFolder = target.endsWith('/') && source !== '.';
    cpSync(join(from, source), isIntoFolder ? join(target, basename(source)) : target, { recursive: true });
  }
}

/** Gives the last stage, with the text of the instructions that say how to start it. */
async function build(context) {
  const stages = new Map();
  let stage;
  for (const line of linesOf('Dockerfile')) {
    const [instruction, ...words] = line.split(/\s+/);
    if (instruction === 'FROM') {
      const root = temporaryFolder();
      stage = { root, folder: root };
      stages.set(`--from=${words[2]}`, stage);
    } else if (instruction === 'WORKDIR') {
      stage.folder = join(stage.root, words[0]);
      mkdirSync(stage.folder, { recursive: true });
    } else if (instruction === 'COPY') {
      const from = words[0].startsWith('--from=') ? stages.get(words.shift()).root : context;
      const target = words.pop();
      copy(from, words, join(target.startsWith('/') ? stage.root : stage.folder, target));
    } else if (instruction === 'RUN') {
      for (const command of words.join(' ').split(' && ')) await runStep(stage, command);
    } else stage[instruction] = words.join(' ');
  }
  return stage;
}

test('the image builds from the files that Docker sends, starts, and passes its health check', async () => {
  const image = await build(makeContext());
  const env = {
    ...machine,
    ...Object.fromEntries(image.ENV.split(' ').map((setting) => setting.split('='))),
    PATH: `${join(image.root, 'usr/local/bin')}:${machine.PATH}`,
    DAYBIT_HOST: '127.0.0.1',
    DAYBIT_PORT: String(await freePort()),
    DAYBIT_API_KEY: 'a-key-for-this-test-only-0123456789',
  };
  const [program, ...args] = [...JSON.parse(image.ENTRYPOINT), ...JSON.parse(image.CMD)];
  const server = spawn(program, args, { cwd: image.folder, env, stdio: 'ignore' });
  onTestFinished(() => void server.kill('SIGKILL'));

  const origin = `http://127.0.0.1:${env.DAYBIT_PORT}`;
  expect(await until(async () => (await fetch(`${origin}/widget.js`)).text(), 60_000)).toContain('customElements');
  const [checker, ...check] = JSON.parse(image.HEALTHCHECK.split(' CMD ')[1]);
  await run(checker, check, { env });
  expect(readdirSync(join(image.root, image.VOLUME))).toContain('daybit.db');
}, 180_000);
