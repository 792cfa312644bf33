// Who did it. A request acts as its key, and may add the name of a person. A user token has no actor, and sees none.

import { type Caller, demandKeyFor } from '../access/permissions.js';
import { lineField } from '../input/fields.js';
import { limits } from '../plumbing/limits.js';

export const actor = lineField(limits.labelCharacters)
  .optional()
  .describe("Who is doing this. It is kept after the key's label or id. A user token cannot give it.");

/** The options with the actor that the library is to keep. */
export function asActor<Options extends { actor?: string }>(caller: Caller, options: Options): Options {
  return { ...options, actor: actorOf(caller, options.actor) };
}

export function actorOf(caller: Caller, person: unknown): string | undefined {
  demandKeyFor('actor', person, caller);
  if (caller.kind === 'token') return undefined;
  const key = caller.label || caller.id;
  return person === undefined ? key : `${key}: ${person}`;
}
