// Who did it. A request acts as its key, and may add the name of a person. A user token has no actor, and sees none.
import { lineField, strict } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';
import { type LedgerEntry, ownEntryOf } from '../rules/results.js';
import { type Caller, demandKeyFor } from './access.js';

export const actor = lineField(limits.labelCharacters)
  .optional()
  .describe("Who is doing this. It is kept after the key's label or id. A user token cannot give it.");
export const actorQuery = strict({ actor });

/** The options with the actor that the library is to keep. */
export function asActor<Options extends { actor?: string }>(caller: Caller, options: Options): Options {
  demandKeyFor('actor', options.actor, caller);
  if (caller.kind === 'token') return options;
  const key = caller.label || caller.id;
  return { ...options, actor: options.actor === undefined ? key : `${key}: ${options.actor}` };
}

export function entryFor(caller: Caller, entry: LedgerEntry): LedgerEntry {
  return caller.kind === 'key' ? entry : ownEntryOf(entry);
}
