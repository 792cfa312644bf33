// The OpenAPI document, from the route table.
import { z } from 'zod';
import { rolesFrom } from '../access/permissions.js';
import { dayField } from '../input/fields.js';
import { allowNulls } from '../input/lenient-json.js';
import { components } from '../input/shapes.js';
import { limits } from '../plumbing/limits.js';
import { BOARDS } from '../rules/boards/board-rule.js';
import { type ProblemCode, STATUS_OF } from './problems.js';
import type { HeaderName, Route } from './route.js';
import { routeTable } from './route-table.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const pathFields: Record<string, z.ZodType> = {
  program: z.string().meta({ example: 'daily' }),
  user: z.string().meta({ description: `1 to ${limits.userBytes} bytes of UTF-8, percent-encoded.`, example: 'mei' }),
  day: dayField,
  task: z.string().meta({ description: "Its id in the program's rules.", example: 'order' }),
  board: z.string().meta({
    description: `One of ${BOARDS.join(', ')} and today, or the id of a board in the program's rules.`,
    example: 'total',
  }),
};

const headerDescriptions: Record<HeaderName, string> = {
  'Idempotency-Key':
    'The same key gives the first answer again: for good with a grant, a spend, a task, a purchase, a reversal or a make-up of several days, and otherwise for at least 25 hours by default. Scoped to the user and program.',
  Prefer: '`respond-async` queues the check-in. Without Redis it is recorded at once.',
  'If-Match': 'Change the program only if this is its ETag.',
  'If-None-Match': '`*`: only create the program.',
};

const refTo = (name: string): string => `#/components/schemas/${name}`;

/** Converts the components, or one more shape that may refer to them. */
function convert(more?: z.ZodType): Record<string, JsonSchema> {
  const registry = z.registry<{ id: string }>();
  for (const [id, shape] of components) registry.add(shape, { id });
  if (more) registry.add(more, { id: 'more' });
  const { schemas } = z.toJSONSchema(registry, {
    io: 'input',
    uri: refTo,
    // Such a field carries its JSON Schema in `meta`.
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER)
        Object.assign(jsonSchema, { minimum: undefined, maximum: undefined });
    },
  });
  return Object.fromEntries(Object.entries(schemas).map(([id, { $schema, $id, ...schema }]) => [id, schema]));
}

function schemaOf(shape: z.ZodType): JsonSchema {
  const name = [...components].find(([, component]) => component === shape)?.[0];
  return name ? { $ref: refTo(name) } : (convert(shape).more as JsonSchema);
}

/** The library takes null for some fields, which a URL cannot carry. */
function withoutNull({ anyOf, ...schema }: JsonSchema): JsonSchema {
  if (anyOf?.length === 2 && anyOf[1]?.type === 'null') return { ...schema, ...anyOf[0] };
  const { type } = schema;
  return { ...schema, anyOf, type: Array.isArray(type) && type.includes('null') ? type[0] : type };
}

function parameter(place: string, name: string, { description, ...schema }: JsonSchema, required: boolean): object {
  return { name, in: place, description, required, schema: withoutNull(schema) };
}

function parametersOf({ path, query, headers = [], needsIdempotencyKey = false }: Route): object[] {
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  return [
    ...(path.match(/(?<=\{)\w+/g) ?? []).map((name) =>
      parameter('path', name, schemaOf(pathFields[name] ?? z.string()), true),
    ),
    ...Object.entries(properties).map(([name, field]) =>
      parameter('query', name, field as JsonSchema, required.includes(name)),
    ),
    ...headers.map((name) =>
      parameter(
        'header',
        name,
        { type: 'string', description: headerDescriptions[name] },
        needsIdempotencyKey && name === 'Idempotency-Key',
      ),
    ),
  ];
}

function whoMay(access: Route['access'], path: string): string {
  if (access === 'public') return 'Needs no credential.';
  const tokens = access.can === 'any' ? 'any' : (access.can?.map((ability) => `\`${ability}\``).join(' or ') ?? 'none');
  const takesLimited = access.checksPrograms || access.can === 'any' || path.includes('{program}');
  return `Keys: ${rolesFrom(access.role).join(', ')}${takesLimited ? '' : ', unless limited to some programs'}. User tokens: ${tokens}.`;
}

function responsesOf({ answers, access }: Route): object {
  const responses = Object.entries(answers).map(([status, [description, shape, mediaType = 'application/json']]) => [
    status,
    { description, content: shape && { [mediaType]: { schema: schemaOf(shape) } } },
  ]);
  return {
    ...Object.fromEntries(responses),
    default: access === 'public' ? undefined : { $ref: '#/components/responses/Problem' },
  };
}

function operationOf(route: Route, tag: string, schemas: Record<string, JsonSchema>): object {
  const { id, path, summary, description, access, dryRunAccess, body, needsBody, example } = route;
  return {
    operationId: id,
    tags: [tag],
    summary,
    description: [description, whoMay(access, path), dryRunAccess && `For a dry run: ${whoMay(dryRunAccess, path)}`]
      .filter(Boolean)
      .join('\n\n'),
    security: access === 'public' ? [] : undefined,
    parameters: parametersOf(route),
    requestBody: body && {
      required: needsBody || !body.safeParse({}).success,
      content: { 'application/json': { schema: allowNulls(schemaOf(body), schemas), example } },
    },
    responses: responsesOf(route),
  };
}

export function openApiDocument(): object {
  const schemas = convert();
  const paths: Record<string, object> = {};
  for (const [tag, routes] of Object.entries(routeTable)) {
    for (const route of routes)
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route, tag, schemas) };
  }
  const codes = Object.keys(STATUS_OF).map((code) => `\`${code}\` (${STATUS_OF[code as ProblemCode]})`);
  return {
    openapi: '3.1.0',
    info: {
      title: 'Daybit',
      version: '1',
      description: 'Check-ins, streaks, rewards, leaderboards, activity reports and presence.',
      license: { name: 'MIT', identifier: 'MIT' },
    },
    servers: [
      { url: '/', description: 'The server that gave this document.' },
      {
        url: '{origin}',
        description: 'Any server. The default is where `daybit serve` listens.',
        variables: { origin: { default: 'http://127.0.0.1:8080' } },
      },
    ],
    security: [{ bearer: [] }],
    tags: Object.keys(routeTable).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', description: 'An API key or a user token.' } },
      responses: {
        Problem: {
          description: `An RFC 9457 problem. Its \`code\` is one of ${codes.join(', ')}.`,
          content: { 'application/problem+json': { schema: { $ref: refTo('Problem') } } },
        },
      },
      schemas,
    },
  };
}
