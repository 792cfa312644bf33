// Runs the built binary as a user would. `npm run build` comes first.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { temporaryFolder } from './storage.js';

export const binary = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

// Node reads extra certificates at every start, which takes longer than some commands.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !name.startsWith('DAYBIT_') && !name.endsWith('_COLOR') && name !== 'NODE_EXTRA_CA_CERTS',
  ),
);

/** The variables that name a storage, from the options of `openDaybit`. */
export function environmentOf({ database, redis, redisPrefix, timeZone }) {
  return {
    DAYBIT_DATABASE: database,
    DAYBIT_REDIS: redis && String(redis),
    DAYBIT_REDIS_PREFIX: redisPrefix,
    DAYBIT_TIME_ZONE: timeZone,
  };
}

export function startCli(args, options) {
  return start(process.execPath, [binary, ...args], options);
}

/** Starts a program, which is killed if it outlives the test. `output` grows as it prints. A null `input` stays open. */
export function start(program, args, { env = {}, cwd = temporaryFolder(), input = '' } = {}) {
  const child = spawn(program, args, { cwd, env: { ...inherited, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {});
  if (input !== null) child.stdin.end(input);
  const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await ended;
  });
  return { child, output, ended };
}

/** Gives `{ code, stdout, stderr }`. */
export function runCli(args, options) {
  return startCli(args, options).ended;
}

/**
 * The command line on one storage (default: SQLite in a new folder). `cli(...args)` gives `{ code, stdout, stderr }`;
 * `cli.text` and `cli.json` give the output of a command that must succeed.
 */
export function cliOn(storage = {}) {
  const options = { cwd: temporaryFolder(), env: environmentOf(storage) };
  const cli = (...args) => runCli(args, options);
  const text = async (...args) => {
    const { code, stdout, stderr } = await cli(...args);
    if (code !== 0) throw new Error(`daybit ${args.join(' ')} exited with ${code}: ${stderr}${stdout}`);
    return stdout;
  };
  return Object.assign(cli, options, { text, json: async (...args) => JSON.parse(await text(...args, '--json')) });
}
