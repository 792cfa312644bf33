// What the routes of all writes share.

import { hash } from 'node:crypto';
import type { WriteOptions } from '../../check-ins/api.js';
import { idempotencyKeyField, noteField, parse } from '../../input/fields.js';
import type { Queued } from '../../members/queue-api.js';
import type { WriteResult } from '../../rules/results.js';
import { demandKeyFor } from '../access.js';
import { actor, asActor, entryFor } from '../actors.js';
import type { Call, Route } from '../route.js';
import { writeResult } from '../shapes.js';

const STATUS = { recorded: 201, duplicate: 200, refused: 409 } as const;

export const remarks = {
  note: noteField.optional().describe("Kept in the ledger entry, where the user's own token can read it."),
  privateNote: noteField.optional().describe('Kept there too. A user token can neither give nor read it.'),
  actor,
};

export const write: Pick<Route, 'headers' | 'answers'> = {
  headers: ['Idempotency-Key'],
  answers: {
    200: ['It was done before, and nothing changed.', writeResult],
    201: ['Recorded.', writeResult],
    409: ['Refused by the rules; `reason` says why.', writeResult],
  },
};

/** The header's standard writes its value as a structured string: in quotes, with \" and \\ for those two characters. */
function unquoted(header: string): string {
  return /^"((?:[^"\\]|\\["\\])*)"$/.exec(header)?.[1]?.replace(/\\(.)/g, '$1') ?? header;
}

export function idempotencyKeyOf({ request, caller }: Call): string | undefined {
  const header = request.headers['idempotency-key'];
  if (header === undefined) return undefined;
  const key = parse(idempotencyKeyField, unquoted(String(header)), 'The Idempotency-Key header');
  // A user who chose the key of their server's next spend or revoke would otherwise make it fail.
  return caller.kind === 'token' ? hash('sha256', `token ${key}`, 'base64url') : key;
}

/** A request's fields as the options of a write. */
export function optionsOf<Fields extends WriteOptions>(call: Call, fields: Fields): Fields & WriteOptions {
  demandKeyFor('privateNote', fields.privateNote, call.caller);
  const [options, idempotencyKey] = [asActor(call.caller, fields), idempotencyKeyOf(call)];
  return idempotencyKey === undefined ? options : { ...options, idempotencyKey };
}

export function statusOf(result: WriteResult | Queued): number {
  return 'outcome' in result ? STATUS[result.outcome] : 202;
}

export async function answer(
  { caller, reply }: Call,
  writing: Promise<WriteResult | Queued>,
): Promise<WriteResult | Queued> {
  const result = await writing;
  if (reply.code(statusOf(result)).statusCode === 202) reply.header('preference-applied', 'respond-async');
  if (caller.kind === 'key' || !('entry' in result) || !result.entry) return result;
  return { ...result, entry: entryFor(caller, result.entry) };
}
