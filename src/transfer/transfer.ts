// Each part is loaded when it is first used, so that opening Daybit loads no parser.

import type { Reader } from '../members/reader.js';
import type { Writer } from '../members/writer.js';
import type { Store } from '../store/store.js';
import type { Transfer } from './api.js';
import type { BalanceOpener } from './files/import-balances.js';

export function createTransfer(
  store: Store,
  writer: Writer,
  reader: Reader,
  programOf: (id: string) => BalanceOpener,
): Transfer {
  return {
    importFile: async (input, options = {}) =>
      (await import('./files/import-file.js')).importFile(store, writer, input, options),
    importRedis: async (options) => (await import('./legacy/import-redis.js')).importRedis(store, writer, options),
    importSql: async (options) => (await import('./legacy/import-sql.js')).importSql(store, writer, options),
    importBalances: async (input, options = {}) =>
      (await import('./files/import-balances.js')).importBalances(store, programOf, input, options),
    export: async function* (what: unknown, options: unknown = {}) {
      yield* (await import('./export.js')).exportFile(store, reader, what, options);
    } as Transfer['export'],
    copyTo: async (database, options = {}) => (await import('./copy.js')).copyTo(store, database, options),
  };
}
