// What the readers of Redis layouts share.
import type { Connection } from '../../redis/connection.js';
import type { ImportRedisOptions, ImportSummary } from '../api.js';
import type { Reading } from '../run-import.js';
import type { KeyParts } from './key-pattern.js';

export interface FoundKey extends KeyParts {
  key: Buffer;
  /** For messages. */
  where: string;
}

export interface KeyReader {
  read(page: FoundKey[]): Promise<void>;
  /** After the last key: refuses what only all keys together show, and gives the lines for the summary. */
  finish?(): ImportSummary['understood'];
}

export type OpenKeyReader = (redis: Connection, reading: Reading, options: ImportRedisOptions) => KeyReader;
