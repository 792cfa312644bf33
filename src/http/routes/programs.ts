// Over HTTP a program's version is its ETag, and its rules are the whole body of a PUT.

import type { IncomingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { FastifyReply } from 'fastify';
import { demandProgram, demandTags } from '../../access/permissions.js';
import { type ProgramInfo, programShape, rulesShape, savedProgramShape } from '../../check-ins/results.js';
import { flagField } from '../../input/fields.js';
import { programs } from '../../operations/programs.js';
import { DaybitError, invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { BoostRule } from '../../rules/rewards/boost-rule.js';
import { actor, asActor } from '../actors.js';
import { queryOf, routesOf } from '../operation-route.js';
import { route } from '../route.js';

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
  ...routesOf(programs, {
    get: { respond: async ({ reply }, _input, run) => withEtag(reply, (await run()) as ProgramInfo) },
  }),
  route({
    id: 'putProgram',
    method: 'PUT',
    path: '/v1/programs/{program}',
    summary: 'Create a program, or change its rules from now on',
    description: 'The same rules again make no new version.',
    access: { role: 'admin' },
    headers: ['If-Match', 'If-None-Match'],
    query: queryOf({
      actor,
      dryRun: flagField.optional().describe('Checks all that saving would, and stores nothing.'),
    }),
    body: rulesShape,
    // Taking no body for no rules would drop every reward of a running program.
    needsBody: true,
    bodyBytes: limits.documentBodyBytes,
    answers: {
      200: ['It existed, and `ETag` holds its version. Or it is a dry run, which has no `ETag`.', savedProgramShape],
      201: ['Created.', programShape],
    },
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
      if (query.dryRun) return program;
      return withEtag(reply.code(present ? 200 : 201), program);
    },
  }),
];
