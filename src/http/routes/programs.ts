import type { IncomingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { ProgramInfo } from '../../check-ins/api.js';
import { dayField, strict, wholeNumber } from '../../input/fields.js';
import { DaybitError, invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { NEVER_PAYS_REASONS, type NeverPays } from '../../rules/program/never-pays.js';
import type { BoostRule } from '../../rules/rewards/boost-rule.js';
import { demandProgram, demandTags, reaches } from '../access.js';
import { actorQuery, asActor } from '../actors.js';
import { deleteQuery, numberInQuery, pageLimit } from '../requests.js';
import { route } from '../route.js';
import * as shapes from '../shapes.js';

const neverPays = z.array(
  z.object({
    kind: z.enum(['rule', 'boost', 'pool']),
    id: shapes.text,
    reason: z.enum(NEVER_PAYS_REASONS),
    part: shapes.text.nullable().describe('The date, count, asset or prize that it is about.'),
    message: shapes.text,
  }) satisfies z.ZodType<NeverPays>,
);

const previewDay = z.object({
  day: dayField,
  rewards: z.array(shapes.reward),
  neverPays: neverPays.optional().describe('On the first day, if there is any: what these rules can never pay.'),
});

function withEtag(reply: FastifyReply, program: ProgramInfo): ProgramInfo {
  reply.header('etag', `"${program.version}"`);
  return program;
}

/** The version that the request's conditions ask for, with 0 for a program that does not exist. */
function expectedVersion(headers: IncomingHttpHeaders, present: number): number | undefined {
  const { 'if-match': match, 'if-none-match': noneMatch } = headers;
  if (noneMatch !== undefined) {
    if (noneMatch === '*' && match === undefined) return 0;
    throw invalid('The If-None-Match header can only be *, and goes without If-Match.');
  }
  if (match === undefined) return undefined;
  if (match === '*') {
    if (present > 0) return undefined;
    throw new DaybitError('version_conflict', 'The program does not exist. Leave If-Match out to create it.');
  }
  // A proxy that compresses answers makes their ETags weak.
  const version = /^(?:W\/)?"(\d{1,9})"$/.exec(match)?.[1];
  if (version) return Number(version);
  throw invalid(`The If-Match header must be the program's ETag, as "3" with the quotes, not ${quote(match)}.`);
}

export const programRoutes = [
  route({
    id: 'listPrograms',
    method: 'GET',
    path: '/v1/programs',
    summary: 'Every program',
    access: { role: 'read', checksPrograms: true },
    answers: { 200: ['By id.', z.array(shapes.program)] },
    handle: async ({ daybit, caller }) => (await daybit.programs.list()).filter(({ id }) => reaches(caller, id)),
  }),
  route({
    id: 'getProgram',
    method: 'GET',
    path: '/v1/programs/{program}',
    summary: "A program's rules",
    access: { role: 'read', can: ['read'] },
    answers: { 200: ['The program. `ETag` holds its version.', shapes.program] },
    handle: async ({ daybit, params, reply }) => withEtag(reply, await daybit.programs.get(params.program)),
  }),
  route({
    id: 'putProgram',
    method: 'PUT',
    path: '/v1/programs/{program}',
    summary: 'Create a program, or change its rules from now on',
    description: 'The same rules again make no new version.',
    access: { role: 'admin' },
    headers: ['If-Match', 'If-None-Match'],
    query: actorQuery,
    body: shapes.rules,
    // Taking no body for no rules would drop every reward of a running program.
    needsBody: true,
    bodyBytes: limits.documentBodyBytes,
    answers: { 200: ['It existed. `ETag` holds its version.', shapes.program], 201: ['Created.', shapes.program] },
    async handle({ daybit, caller, params, query, body, request, reply }) {
      const present = (await daybit.programs.list()).find(({ id }) => id === params.program);
      // Joining a wallet would reach its balances.
      if (body.wallet !== undefined && body.wallet !== present?.rules.wallet) demandProgram(caller, body.wallet);
      // A boost that is kept as it was shows no more than whoever saved it chose to.
      const isNew = (boost: BoostRule): boolean =>
        !present?.rules.boosts?.some((kept) => isDeepStrictEqual(kept, boost));
      demandTags(caller, body.boosts?.filter(isNew));
      const ifVersion = expectedVersion(request.headers, present?.version ?? 0);
      const program = await daybit.programs.put(params.program, body, { ...asActor(caller, query), ifVersion });
      return withEtag(reply.code(present ? 200 : 201), program);
    },
  }),
  route({
    id: 'programVersions',
    share: 'query',
    method: 'GET',
    path: '/v1/programs/{program}/versions',
    summary: "Each version of a program's rules, and who saved it",
    access: { role: 'read' },
    query: strict({
      limit: pageLimit.describe('Default 100.'),
      before: numberInQuery(wholeNumber(1, 2 ** 31 - 1))
        .optional()
        .describe('Only the versions before this one.'),
    }),
    answers: {
      200: ['Newest first.', z.array(shapes.program.omit({ id: true }).extend({ actor: shapes.text.nullable() }))],
    },
    handle: ({ daybit, params, query }) => daybit.programs.versions(params.program, query),
  }),
  route({
    id: 'deleteProgram',
    method: 'DELETE',
    path: '/v1/programs/{program}',
    summary: 'Remove a program with its days, balances and ledger, for good',
    access: { role: 'admin' },
    query: deleteQuery,
    answers: { 204: ['Its name is free, and its rows go in the background.'] },
    handle: ({ daybit, caller, params, query }) => daybit.programs.delete(params.program, asActor(caller, query)),
  }),
  route({
    id: 'previewProgram',
    share: 'query',
    method: 'POST',
    path: '/v1/program-previews',
    summary: 'What each day of an unbroken streak would pay under some rules',
    access: { role: 'read', checksPrograms: true },
    body: strict({ rules: shapes.rules, days: wholeNumber(1, limits.previewDays).optional().describe('Default 30.') }),
    bodyBytes: limits.documentBodyBytes,
    answers: { 200: ['Nothing is stored.', z.array(previewDay)] },
    handle: ({ daybit, body: { rules, days } }) => daybit.programs.preview(rules, { days }),
  }),
];
