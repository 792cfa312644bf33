// The library's side of an operation: a method that checks its arguments and runs it.

import type { z } from 'zod';
import { parse, strict } from '../input/fields.js';
import type { Engine } from './engine.js';
import { parseField } from './fields.js';
import type { Fields, Operation } from './operation.js';

type Input = Record<string, unknown>;

/** The methods of some operations, under the same names. */
export type Methods<Operations> = {
  [Name in keyof Operations]: Operations[Name] extends Operation<infer Method> ? Method : never;
};

/** A method's last parameter: its shape, and what it gives when it is left out, if it may be. */
interface Options {
  shape: z.ZodType<Input>;
  whenAbsent: Input | undefined;
}

/** The fields that the first parameters do not give. Null if there are none. */
function optionsAmong(fields: Fields, positional: Input): Options | null {
  const rest = Object.entries(fields).filter(([name]) => !(name in positional));
  if (rest.length === 0) return null;
  const shape = strict(Object.fromEntries(rest));
  return { shape, whenAbsent: shape.safeParse({}).data };
}

/** Gives the function that turns a handle's values and a method's arguments into the operation's checked input. */
function argumentParser({ declaration }: Operation): (handle: Input, args: unknown[]) => Input {
  const { scope = {}, input = {}, positional = () => ({}) } = declaration;
  let options: Options | null | undefined;
  return (handle, args) => {
    const parsed: Input = {};
    for (const name in scope) parsed[name] = parseField(scope[name], handle[name], name);
    const given: Input = positional(...args);
    for (const name in given) parsed[name] = parseField(input[name], given[name], name);
    // Only a call shows which fields `positional` gives.
    if (options === undefined) options = optionsAmong(input, given);
    if (options === null) return parsed;
    const last = args[positional.length];
    if (last !== undefined) return Object.assign(parsed, parse(options.shape, last, 'options'));
    return Object.assign(parsed, options.whenAbsent ?? parse(options.shape, {}, 'options'));
  };
}

const parsers = new WeakMap<Operation, ReturnType<typeof argumentParser>>();

function methodOf(operation: Operation, engine: Engine, handle: Input): (...args: unknown[]) => unknown {
  const parseArguments = parsers.get(operation) ?? argumentParser(operation);
  parsers.set(operation, parseArguments);
  const { run } = operation.declaration;
  const call = (args: unknown[]): unknown => run(engine, parseArguments(handle, args));
  return run.constructor.name === 'AsyncGeneratorFunction'
    ? (...args) => engine.gate.iterate(() => call(args) as AsyncGenerator)
    : (...args) => engine.gate.run(() => call(args));
}

/**
 * `handle` has the values for the operations' `scope`.
 * @internal
 */
export function methodsOf<Operations extends Record<string, Operation>>(
  operations: Operations,
  engine: Engine,
  handle: Input = {},
): Methods<Operations> {
  const methods = Object.entries(operations).map(([name, operation]) => [name, methodOf(operation, engine, handle)]);
  return Object.fromEntries(methods);
}
