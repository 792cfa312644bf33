// Each public call of Daybit is declared once, with `operation`. From the declaration follow the library's method and its
// type (methods.ts), and the HTTP route with its permissions and its OpenAPI entry (http/operation-route.ts).

import type { z } from 'zod';
import type { Access, Caller } from '../access/permissions.js';
import type { Engine } from './engine.js';

/** Zod schemas by the name of the field that they check. */
export type Fields = Record<string, z.ZodType>;
/** What a caller gives for those fields. */
export type Given<Of extends Fields> = z.input<z.ZodObject<Of>>;
/** What they are once they have been checked. */
export type Parsed<Of extends Fields> = z.output<z.ZodObject<Of>>;

/** @internal */
export interface Declaration<Scope extends Fields, Input extends Fields, Args extends unknown[], Positional, Result> {
  /** The fields that a handle supplies, such as the program of `daybit.program(id)`. */
  scope?: Scope;
  /** Every other field of the call. */
  input?: Input;
  /** The method's first parameters, and the fields that they give. The remaining fields are its last parameter, `options`. */
  positional?(...args: Args): Positional;
  /** A call that gives its results one by one is an `async *run`. */
  run(engine: Engine, input: Parsed<Scope & Input>): Result;
  /** The shape of the result, for OpenAPI. It is tested, but not checked at run time. */
  result?: z.ZodType<NoInfer<Awaited<Result>>>;
  /** Without it, the call is the library's alone. */
  http?:
    | Http<NoInfer<Parsed<Scope & Input>>, NoInfer<Awaited<Result>>>
    | Http<NoInfer<Parsed<Scope & Input>>, NoInfer<Awaited<Result>>>[];
}

/**
 * A route. The fields that the path names come from the path, and `idempotencyKey` from its header. The others are the
 * query of a GET or a DELETE, and the body of a POST or a PUT.
 */
export interface Http<Input = never, Result = never> {
  /** The operation's id in OpenAPI, and its label in metrics. Default: the name of the library's method. */
  id?: string;
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  summary: string;
  description?: string;
  /** A body for OpenAPI, where one that is made up of every field's example would not work. */
  example?: object;
  /** What each status means. Problems are left out. */
  answers: Record<number, string>;
  /** Default: the lowest in `answers`. */
  statusOf?(result: Result): number;
  /** Answers `{ [wrap]: result }`, for a result that is a bare number or flag. */
  wrap?: string;

  access: Access;
  /** What differs for a dry run, which may need fewer rights than the write itself. */
  dryRunAccess?: Partial<Access>;
  /** Throws `Forbidden` if the caller may not give this input, or takes out the part that they may not use. */
  authorize?(caller: Caller, input: Input): void;
  /** Further input for `run`, for a check of the caller that needs the catalog. */
  inputFrom?(caller: Caller): object;
  /** The part of the result that this caller may see. */
  shown?(caller: Caller, result: Result, input: Input): unknown;

  /** Fields that differ over HTTP. `null` leaves one out, such as a callback. */
  fields?: Record<string, z.ZodType | null>;
  /** Makes the fields of a PUT its query. */
  inQuery?: boolean;
  /** The field that a parameter of the path gives, where their names differ. */
  params?: Record<string, string>;
  /** For a write that adds or subtracts, where nothing but the key tells a retry from a second call. */
  needsIdempotencyKey?: boolean;
  /** The largest body. Default: `limits.bodyBytes`. */
  bodyBytes?: number;
  /**
   * The requests with which it competes when the server is busy. A `lookup` is a cheap read, a `query` is a read with SQL or
   * a calculation of its own, and a `batch` writes for many users. Default: `lookup` for a GET, and otherwise none, which
   * leaves single writes to the library's own limit.
   */
  share?: 'lookup' | 'query' | 'batch' | null;
}

/** A declared call. `Method` is its signature in the library. */
export interface Operation<Method = unknown> {
  /** Only a type: it is never set. */
  readonly signature?: Method;
  /** @internal */
  readonly declaration: Declaration<Fields, Fields, unknown[], Record<string, unknown>, unknown>;
}

/** A method's last parameter: absent if there are no options, and optional if none of them is required. */
type OptionsParameter<Options extends Fields> = keyof Options extends never
  ? []
  : Partial<Given<Options>> extends Given<Options>
    ? [options?: Given<Options>]
    : [options: Given<Options>];

/**
 * Declares a call. Write `run` before `http`, since the compiler learns the type of the result from it.
 * @internal
 */
export function operation<
  Result extends Promise<unknown> | AsyncIterable<unknown>,
  Scope extends Fields = Record<never, never>,
  Input extends Fields = Record<never, never>,
  Args extends unknown[] = [],
  Positional extends { [Name in keyof Input]?: z.input<Input[Name]> } = Record<never, never>,
>(
  declaration: Declaration<Scope, Input, Args, Positional, Result>,
): Operation<(...args: [...Args, ...OptionsParameter<Omit<Input, keyof Positional>>]) => Result> {
  return { declaration: declaration as Operation['declaration'] };
}
