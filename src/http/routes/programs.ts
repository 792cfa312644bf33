import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { ProgramInfo } from '../../check-ins/api.js';
import { dayField, strict, wholeNumber } from '../../input/fields.js';
import { DaybitError, invalid, quote } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { route } from '../route.js';
import * as shapes from '../shapes.js';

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
    access: { role: 'read' },
    answers: { 200: ['By id.', z.array(shapes.program)] },
    handle: ({ daybit }) => daybit.programs.list(),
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
    body: shapes.rules,
    // Taking no body for no rules would drop every reward of a running program.
    needsBody: true,
    bodyBytes: limits.documentBodyBytes,
    answers: { 200: ['It existed. `ETag` holds its version.', shapes.program], 201: ['Created.', shapes.program] },
    async handle({ daybit, params, body, request, reply }) {
      const present = (await daybit.programs.list()).find(({ id }) => id === params.program)?.version ?? 0;
      const ifVersion = expectedVersion(request.headers, present);
      const program = await daybit.programs.put(params.program, body, { ifVersion });
      return withEtag(reply.code(present === 0 ? 201 : 200), program);
    },
  }),
  route({
    id: 'previewProgram',
    share: 'query',
    method: 'POST',
    path: '/v1/program-previews',
    summary: 'What each day of an unbroken streak would pay under some rules',
    access: { role: 'read' },
    body: strict({ rules: shapes.rules, days: wholeNumber(1, limits.previewDays).optional().describe('Default 30.') }),
    bodyBytes: limits.documentBodyBytes,
    answers: { 200: ['Nothing is stored.', z.array(z.object({ day: dayField, rewards: z.array(shapes.reward) }))] },
    handle: ({ daybit, body: { rules, days } }) => daybit.programs.preview(rules, { days }),
  }),
];
