// The HTTP side of an operation: the route that reads its input from a request, and answers with its result.

import { hash } from 'node:crypto';
import { z } from 'zod';
import { demand, demandKeyFor } from '../access/permissions.js';
import { idempotencyKeyField, parse, strict } from '../input/fields.js';
import { parseField } from '../operations/fields.js';
import type { Fields, Http, Operation } from '../operations/operation.js';
import { invalid } from '../plumbing/errors.js';
import { actor, actorOf } from './actors.js';
import type { Call, Route } from './route.js';

type Input = Record<string, unknown>;

const NO_IDEMPOTENCY_KEY =
  'The Idempotency-Key header is missing, so a retry would count twice. Send an id for this one action, such as the number of an order, and the same id with each retry.';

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

/** A query has only text. What is no number or flag is left as it is, for the field to refuse in its own words. */
const FROM_TEXT: Record<string, (text: string) => unknown> = {
  integer: (text) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text),
  boolean: (text) => (text === 'true' ? true : text === 'false' ? false : text),
};

export function queryOf<Shape extends Fields>(fields: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const converters = Object.entries(fields).flatMap(([name, field]) => {
    const { type } = z.toJSONSchema(field, { io: 'input', unrepresentable: 'any' });
    const convert = FROM_TEXT[type === 'number' ? 'integer' : String(type)];
    return convert ? { name, convert } : [];
  });
  return z.preprocess((query: Input) => {
    for (const { name, convert } of converters) if (typeof query[name] === 'string') query[name] = convert(query[name]);
    return query;
  }, strict(fields)) as z.ZodType<z.output<z.ZodObject<Shape>>>;
}

/** The fields that a request gives in its query or its body. */
function requestFields(all: Fields, http: Http<Input, unknown>, inPath: readonly string[]): Fields {
  const fields = Object.entries({ ...all, ...('actor' in all && { actor }), idempotencyKey: null, ...http.fields });
  return Object.fromEntries(fields.filter(([name, field]) => field && !inPath.includes(name))) as Fields;
}

/** What a route needs beyond its declaration, where HTTP itself has a part in the call: a header, or another status. */
export interface Additions extends Partial<Pick<Route, 'headers' | 'answers' | 'body'>> {
  /** Gives the answer. `run` runs the operation and gives the answer that the route would have had. */
  respond(call: Call, input: Input, run: () => Promise<unknown>): unknown;
}

function routeOf(name: string, operation: Operation, http: Http<Input, unknown>, additions?: Additions): Route {
  const { scope, input: inputFields, result } = operation.declaration;
  const all = { ...scope, ...inputFields };
  const params = (http.path.match(/(?<=\{)\w+/g) ?? []).map((param) => {
    const field = http.params?.[param] ?? param;
    return { param, field, shape: (http.fields?.[field] ?? all[field]) as z.ZodType };
  });
  // A field of the scope comes from the path, or not at all.
  const fields = requestFields(
    inputFields ?? {},
    http,
    params.map(({ field }) => field),
  );
  const takesBody = (http.method === 'POST' || http.method === 'PUT') && !http.inQuery;
  const [takesKey, takesActor] = ['idempotencyKey' in all, 'actor' in all];
  const { wrap, shown, statusOf } = http;
  const answer = result && wrap ? z.object({ [wrap]: result }) : result;

  function inputOf(call: Call): Input {
    const input = (takesBody ? call.body : call.query) as Input;
    for (const { param, field, shape } of params)
      input[field] = parseField(shape, (call.params as Input)[param], param);
    if (http.dryRunAccess && !input.dryRun) demand(call.caller, http.access, call.params);
    demandKeyFor('privateNote', input.privateNote, call.caller);
    http.authorize?.(call.caller, input);
    if (http.inputFrom) Object.assign(input, http.inputFrom(call.caller));
    if (takesActor) input.actor = actorOf(call.caller, input.actor);
    if (takesKey) input.idempotencyKey = idempotencyKeyOf(call);
    if (http.needsIdempotencyKey && !input.dryRun && input.idempotencyKey === undefined)
      throw invalid(NO_IDEMPOTENCY_KEY);
    return input;
  }

  function answerTo(call: Call, input: Input, result: unknown): unknown {
    if (statusOf) call.reply.code(statusOf(result));
    const visible = shown ? shown(call.caller, result, input) : result;
    return wrap ? { [wrap]: visible } : visible;
  }

  function run(call: Call, input: Input): Promise<unknown> {
    const running = call.daybit.perform(operation as Operation<() => Promise<unknown>>, input);
    return statusOf || shown || wrap ? running.then((result) => answerTo(call, input, result)) : running;
  }

  const answers = Object.entries(http.answers).map(([status, meaning]) => [status, [meaning, answer]]);
  return {
    ...http,
    id: http.id ?? name,
    dryRunAccess: http.dryRunAccess && { ...http.access, ...http.dryRunAccess },
    headers: [...(takesKey ? (['Idempotency-Key'] as const) : []), ...(additions?.headers ?? [])],
    ...(Object.keys(fields).length > 0 &&
      (takesBody ? { body: additions?.body ?? strict(fields) } : { query: queryOf(fields) })),
    answers: { ...Object.fromEntries(answers), ...additions?.answers },
    handle(call) {
      const input = inputOf(call);
      return additions ? additions.respond(call, input, () => run(call, input)) : run(call, input);
    },
  };
}

/** The routes that some operations declare. */
export function routesOf<Name extends string>(
  operations: Record<Name, Operation>,
  additions: Partial<Record<NoInfer<Name>, Additions>> = {},
): Route[] {
  return (Object.entries(operations) as [Name, Operation][]).flatMap(([name, operation]) =>
    [operation.declaration.http ?? []].flat().map((http) => routeOf(name, operation, http, additions[name])),
  );
}
