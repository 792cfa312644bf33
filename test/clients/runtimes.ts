// PHP and Java, each with the example client, the files of its recipe, and one process that makes all the tests' calls.
import { execFile, spawn } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { findProgram, freePort } from '../support/servers.js';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];
const java = (main) => ['java', ...QUICK_START, '-cp', '.', main];
/** `-n` leaves out every extension that is not built in. */
const php = (...args) => ['php', '-n', ...args];

/** `program` is what must be installed. The commands run in a folder with the client and the recipe's files. */
export const languages = [
  {
    name: 'php',
    program: findProgram(['php']),
    client: 'Daybit.php',
    driver: php(inRoot('test/clients/driver.php')),
    firstCalls: php('first-calls.php'),
    site: (port) => php('-S', `127.0.0.1:${port}`),
    routeSuffix: '.php',
  },
  {
    name: 'java',
    program: findProgram(['javac']),
    client: 'Daybit.java',
    compile: (files) => [
      'javac',
      ...QUICK_START.map((flag) => `-J${flag}`),
      ...'--release 17 -encoding US-ASCII -Xlint:all -Werror -d .'.split(' '),
      inRoot('test/clients/Driver.java'),
      ...files,
    ],
    driver: java('Driver'),
    firstCalls: java('FirstCalls'),
    site: () => java('Site'),
    routeSuffix: '',
  },
];

/** A call is a line of arguments in base64, with `-` for null, and its answer a line of JSON. */
function startDriver([command, ...args], cwd) {
  const child = spawn(command, args, { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const encoded = (arg) => (arg === null ? '-' : Buffer.from(Buffer.isBuffer(arg) ? arg : `${arg}`).toString('base64'));
  async function call(...args) {
    child.stdin.write(`${args.map(encoded).join(' ')}\n`);
    const { value = 'The driver has ended.' } = await answers.next();
    if (!value.startsWith('{')) throw new Error(value);
    return JSON.parse(value);
  }
  return { child, call };
}

/** Only the ports of the recipe's code are changed. `call` gives `{ result }`, `{ failure }` or `{ isBadArgument }`. */
export async function startRuntime({ name, client, compile, driver }) {
  const folder = mkdtempSync(join(tmpdir(), 'daybit-test-'));
  const ports = { daybit: await freePort(), site: await freePort() };
  const page = readFileSync(inRoot(`docs/recipes/${name}.md`), 'utf8').replace(/\b(8080|3000)\b/g, (port) =>
    String(port === '8080' ? ports.daybit : ports.site),
  );
  const blocksIn = (language) =>
    [...page.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);
  const files = blocksIn(name).map((code) => {
    const [, file] = /\/\/ (\S+)/.exec(code);
    writeFileSync(join(folder, file), code);
    return file;
  });
  copyFileSync(inRoot(`examples/${name}/${client}`), join(folder, client));
  const run = ([command, ...args], env = {}) =>
    promisify(execFile)(command, args, { cwd: folder, env: { ...process.env, ...env } });
  if (compile) await run(compile([client, ...files]));
  const { child, call } = startDriver(driver, folder);
  const stop = () => {
    child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true });
  };
  return { folder, ports, blocksIn, run, call, stop };
}
