// 100 million users, imported and measured through the public API. docs/benchmarks.md has the steps and the settings.
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { printRedisBytes } from './bytes.js';
import { claimFolder, deleteFolder } from './folder.js';
import { finishImport, importUpTo } from './import.js';
import { measure } from './measure.js';
import { withServers } from './servers.js';
import { FEWEST_USERS, MOST_USERS, openOn } from './users.js';

/** Fills Redis with every user, to see how much memory that takes. */
async function rebuild(servers) {
  const { daybit } = await openOn(servers.large);
  const startMs = performance.now();
  await daybit.rebuild().finally(daybit.close);
  await printRedisBytes(
    `Redis after rebuild(), which took ${Math.round((performance.now() - startMs) / 1000)} s`,
    servers,
  );
}

/** In the order in which they run. Each starts the servers anew, so it does the same whether or not another came before it. */
const steps = {
  import: (options) => withServers(options.folder, (servers) => importUpTo(servers, options)),
  measure: ({ folder }) => withServers(folder, async (servers) => measure(servers, await finishImport(servers))),
  rebuild: ({ folder }) => withServers(folder, rebuild),
  delete: ({ folder }) => deleteFolder(folder),
};

function optionsFrom(parts) {
  const options = { users: 100_000_000, minutes: Infinity, folder: join(tmpdir(), 'daybit-hundred-million') };
  for (const part of parts) {
    const [, name, value] = /^(users|minutes|folder)=(.+)$/.exec(part) ?? [];
    if (name) options[name] = name === 'folder' ? resolve(value) : Number(value);
    else if (part !== 'keep' && !Object.hasOwn(steps, part))
      throw new Error(
        `"${part}" is none of ${Object.keys(steps).join(', ')}, keep, users=N, minutes=N and folder=PATH.`,
      );
  }
  if (!(Number.isInteger(options.users) && options.users >= FEWEST_USERS && options.users <= MOST_USERS))
    throw new Error(`users must be a whole number from ${FEWEST_USERS} to ${MOST_USERS}.`);
  if (!(options.minutes >= 0)) throw new Error('minutes must be a number, and at least 0.');
  return options;
}

export async function hundredMillion(parts = []) {
  const options = optionsFrom(parts);
  const named = Object.keys(steps).filter((step) => parts.includes(step));
  claimFolder(options.folder);
  console.log(`The data is in ${options.folder}, and stays there until the step "delete".`);
  for (const step of named.length > 0 ? named : Object.keys(steps))
    if (step !== 'delete' || !parts.includes('keep')) await steps[step](options);
}
