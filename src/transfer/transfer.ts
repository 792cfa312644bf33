// Each part is loaded when it is first used, so that opening Daybit loads no parser.
import type { Writer } from '../check-ins/writer.js';
import type { Store } from '../store/store.js';
import type { Transfer } from './api.js';

export function createTransfer(store: Store, writer: Writer): Transfer {
  return {
    importFile: async (input, options = {}) =>
      (await import('./files/import-file.js')).importFile(store, writer, input, options),
  };
}
