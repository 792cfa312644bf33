// What the declarations of all writes share.

import type { Caller } from '../access/permissions.js';
import { flagField, idempotencyKeyField, noteField, priceField } from '../input/fields.js';
import { ownEntryOf, type WriteResult, writeResultShape } from '../rules/results.js';
import { actor, inProgram } from './fields.js';
import type { Given } from './operation.js';

export const writeOptions = {
  /** The same key, user and program give the first answer again: for good if the write moves money on your word alone, else for `idempotencyHours`. */
  idempotencyKey: idempotencyKeyField.optional(),
  note: noteField.optional().describe("Kept in the ledger entry, where the user's own token can read it."),
  privateNote: noteField.optional().describe('Kept there too. A user token can neither give nor read it.'),
  actor,
  dryRun: flagField.optional().describe('Gives the same answer, with pools unopened, and stores nothing.'),
};
export interface WriteOptions extends Given<typeof writeOptions> {}

export const maxCost = priceField.optional().meta({
  description: 'The whole price that the user was shown. A higher cost is refused with `price_changed`.',
  example: { points: 5 },
});

export const aWrite = { scope: inProgram, result: writeResultShape };

const STATUS = { recorded: 201, duplicate: 200, refused: 409 };

export const writeRoute = {
  answers: {
    200: 'It was done before, and nothing changed.',
    201: 'Recorded.',
    409: 'Refused by the rules; `reason` says why.',
  },
  dryRunAccess: { role: 'read' } as const,
  statusOf: ({ outcome }: WriteResult): number => STATUS[outcome],
  shown(caller: Caller, result: WriteResult): WriteResult {
    const { entry, entries } = result;
    if (caller.kind !== 'token' || !entry) return result;
    return { ...result, entry: ownEntryOf(entry), ...(entries && { entries: entries.map(ownEntryOf) }) };
  },
};
