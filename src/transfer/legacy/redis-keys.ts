// Finds the keys of the old Redis that match a pattern.
import { invalid, quote } from '../../plumbing/errors.js';
import type { Connection } from '../../redis/connection.js';
import type { DayImport } from '../day-import.js';
import type { RedisImport } from '../options.js';
import type { Understood } from '../run-import.js';
import type { KeyParts, KeyPattern } from './key-pattern.js';
import { serializedGlob, textOf } from './serialized.js';

export interface FoundKey extends KeyParts {
  key: Buffer;
  /** How messages name the key. */
  where: string;
}

/** What the reader of a layout works with. */
export interface KeyScan {
  redis: Connection;
  days: DayImport;
  options: RedisImport;
  pattern: KeyPattern;
  /** The lines of the summary, to which each step adds its own. */
  understood: Understood;
}

/** The names that match as they are, and then those that match inside Spring's prefix. */
async function* namesLike(redis: Connection, glob: string): AsyncGenerator<Buffer[]> {
  yield* redis.scan(Buffer.from(glob));
  // A glob that starts with * has found both kinds already.
  if (!glob.startsWith('*')) yield* redis.scan(serializedGlob(glob));
}

/** Laravel and phpredis add a prefix, and JSON serializers add quotes, which the old code does not show. */
async function cureFor(redis: Connection, glob: string): Promise<string> {
  for await (const [name] of redis.scan(`*${glob}*`))
    if (name) return `${JSON.stringify(`${name}`.slice(0, 200))} is like it. Give --key all of a name, prefix too.`;
  return 'Check --key, and the database number in the URL.';
}

/** The matching keys, a page at a time. Throws at the end if there were none. */
export async function* keysOf({ redis, days, options, pattern, understood }: KeyScan): AsyncGenerator<FoundKey[]> {
  let [keys, otherKeys] = [0, 0];
  for await (const names of namesLike(redis, pattern.glob)) {
    const page: FoundKey[] = [];
    for (const key of names) {
      const text = textOf(key);
      const name = text ?? key.toString();
      const [parts, where] = [pattern.read(name), `key ${JSON.stringify(name.slice(0, 200))}`];
      if (parts) keys++;
      if (!parts) otherKeys++;
      else if (text === null) days.bad.add(where, 'its name is not UTF-8 text.');
      else page.push({ ...parts, key, where });
    }
    yield page;
    await days.afterPage();
  }
  if (keys === 0)
    throw invalid(`No key at ${redis.address} matches ${quote(options.key)}. ${await cureFor(redis, pattern.glob)}`);
  understood.keys = String(keys);
  if (otherKeys > 0) understood.similarKeysLeftOut = String(otherKeys);
}
