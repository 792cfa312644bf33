// Finds the keys of the old Redis that match a pattern.
import { invalid, quote } from '../../plumbing/errors.js';
import type { Connection } from '../../redis/connection.js';
import type { EpochDay } from '../../time/days.js';
import type { DayImport, Understood } from '../day-import.js';
import type { RedisImport } from '../options.js';
import type { KeyParts, KeyPattern } from './key-pattern.js';
import { userProblemOf } from './period-bits.js';
import { serializedGlob, textOf } from './serialized.js';

/** The prefixes of Laravel, which start with the name of the application, and of ThinkPHP. */
const FRAMEWORK_PREFIX = /^(.*[_-](database|cache)[_:-]+|laravel:|think:)/;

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

/** The matching keys, a page at a time. Throws at the end if there were none, or if `{user}` has taken in their prefix. */
export async function* keysOf({ redis, days, options, pattern, understood }: KeyScan): AsyncGenerator<FoundKey[]> {
  let [keys, otherKeys] = [0, 0];
  let sharedStart = /^\{user\}/i.test(options.key) ? undefined : '';
  for await (const names of namesLike(redis, pattern.glob)) {
    const page = names.flatMap((key) => {
      const name = textOf(key);
      const parts = pattern.read(name);
      return parts ? { ...parts, key, where: `key ${JSON.stringify(name.slice(0, 200))}` } : [];
    });
    for (const { user } of page) {
      sharedStart ??= user.slice(0, 200);
      while (!user.startsWith(sharedStart)) sharedStart = sharedStart.slice(0, -1);
    }
    keys += page.length;
    otherKeys += names.length - page.length;
    yield page;
    await days.afterPage();
  }
  if (keys === 0)
    throw invalid(
      `No key at ${redis.address} matches ${quote(options.key)}. Check the database number in the URL, and give --key all of a name as redis-cli --scan lists it, with any prefix such as Laravel's.`,
    );
  const [prefix] = FRAMEWORK_PREFIX.exec(sharedStart ?? '') ?? [];
  if (prefix) throw invalid(`Every id would start with the prefix ${quote(prefix)}. Put that before {user} in --key.`);
  understood.keys = String(keys);
  if (otherKeys > 0) understood.similarKeysLeftOut = String(otherKeys);
  // Any other prefix may belong to the ids, as in wx_42.
  if (sharedStart && /[:_-]/.test(sharedStart)) understood.everyIdStartsWith = sharedStart;
}

/** Adds the days of one key, unless its user is bad. A text in their place says why they are bad. */
export function addDays(days: DayImport, where: string, user: string, found: EpochDay[] | string): void {
  const problem = typeof found === 'string' ? found : userProblemOf(user);
  if (problem) days.leftOut.addBad(where, problem);
  else for (const day of found as EpochDay[]) days.add(user, day, 'checked', where);
}
