// Rewrites a SQLite file on a thread of its own. The driver is synchronous, and a large file would stop the whole process.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

const VACUUM = `
const { driver, path, timeout } = require('node:worker_threads').workerData;
const file = new (require(driver))(path, { timeout, fileMustExist: true });
try {
  file.exec('PRAGMA synchronous = FULL; VACUUM');
} catch (error) {
  // Only a plain error crosses threads with its message.
  throw new Error('SQLite could not rewrite ' + path + ': ' + error.message);
} finally {
  file.close();
}`;

/** `timeout` is how many milliseconds it waits for another writer. */
export async function rewrite(path: string, timeout: number): Promise<void> {
  const driver = createRequire(import.meta.url).resolve('better-sqlite3');
  await once(new Worker(VACUUM, { eval: true, execArgv: [], workerData: { driver, path, timeout } }), 'exit');
}
