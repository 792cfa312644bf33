// JSON as other languages write it.
//
// Clients in Java, Go and other languages send null for a field that they leave unset, so in a body null means "absent".
// A field that is required, or that takes null itself, keeps it; so does an unknown key, which stays an error.
//
// PHP has one type for lists and objects, and writes an empty one as []. So where an object is wanted, [] means {}.
import { z } from 'zod';
import { components } from './shapes.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Shape = z.core.$ZodType;

/** Deeper than any valid body. What lies below is left for the body's own check to refuse. */
const MAX_DEPTH = 64;

interface Field {
  shape: Shape;
  dropsNull: boolean;
}

/** What a shape holds: an object's fields, or the items of a list or table. */
interface Contents {
  fields?: Map<string, Field>;
  item?: Shape;
  /** It is an object or a table, and cannot be a list. */
  wantsObject?: boolean;
}

const contentsByShape = new WeakMap<Shape, Contents>();

const takes = (shape: Shape, value: unknown): boolean => z.safeParse(shape, value).success;

function componentName(schema: unknown): string {
  return (schema as JsonSchema | undefined)?.$ref?.split('/').at(-1) ?? '';
}

function findContents(shape: Shape): Contents {
  const { def } = (shape as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return contentsOf(def.innerType);
  switch (def.type) {
    case 'object': {
      const fields = Object.entries(def.shape).map(([key, field]): [string, Field] => [
        key,
        { shape: field, dropsNull: takes(field, undefined) && !takes(field, null) },
      ]);
      return { fields: new Map(fields), wantsObject: true };
    }
    case 'union': {
      // Such clients have one class for all alternatives, and send null for the keys of the others.
      const fields = def.options.flatMap((option) => [...(contentsOf(option).fields ?? [])]);
      return {
        fields: new Map(fields.map(([key, { shape }]) => [key, { shape, dropsNull: !takes(shape, null) }])),
        wantsObject: def.options.some((option) => contentsOf(option).wantsObject) && !takes(shape, []),
      };
    }
    case 'array':
      return { item: def.element };
    case 'record':
      return { item: def.valueType, wantsObject: true };
    case 'lazy':
      return contentsOf(def.getter());
    case 'pipe':
      return contentsOf(def.in._zod.def.type === 'transform' ? def.out : def.in);
    case 'custom': {
      // A segment, or a batch's items: they are checked later, and their OpenAPI entry names their shape.
      const entry = z.globalRegistry.get(shape);
      const whole = components.get(componentName(entry));
      return whole ? contentsOf(whole) : { item: components.get(componentName(entry?.items)) };
    }
    default:
      return {};
  }
}

function contentsOf(shape: Shape): Contents {
  if (!contentsByShape.has(shape)) contentsByShape.set(shape, findContents(shape));
  return contentsByShape.get(shape) as Contents;
}

type Container = Record<string | number, unknown>;

function normalizeAt(container: Container, key: string | number, shape: Shape, depth: number): void {
  const given = container[key];
  const meant = normalizeJson(shape, given, depth + 1);
  if (meant !== given) container[key] = meant;
}

/**
 * Gives parsed JSON as its sender meant it: without the nulls that stand for absent fields of `shape`, and with {} for
 * each [] that stands for an object. It works in place, at any depth.
 */
export function normalizeJson(shape: Shape, json: unknown, depth = 0): unknown {
  if (typeof json !== 'object' || json === null || depth > MAX_DEPTH) return json;
  const { fields, item, wantsObject } = contentsOf(shape);
  const isList = Array.isArray(json);
  if (isList && wantsObject) return json.length === 0 ? {} : json;
  const container = json as Container;
  if (item) for (const key of isList ? json.keys() : Object.keys(json)) normalizeAt(container, key, item, depth);
  for (const [key, field] of fields ?? []) {
    if (container[key] !== null) normalizeAt(container, key, field.shape, depth);
    else if (field.dropsNull) delete container[key];
  }
  return json;
}

function orNull(schema: JsonSchema): JsonSchema {
  const { description, ...rest } = schema;
  if ([schema, ...(schema.anyOf ?? [])].some(({ type }) => [type].flat().includes('null'))) return schema;
  if (!schema.type || 'const' in schema) return { description, anyOf: [rest, { type: 'null' }] };
  const type = [schema.type, 'null'].flat() as unknown as JsonSchema['type'];
  return { ...schema, type, enum: schema.enum && [...schema.enum, null] };
}

/** Allows those nulls in OpenAPI too: changes a body's schema, and the named `schemas` that it refers to, in place. */
export function allowNulls(body: JsonSchema, schemas: Record<string, JsonSchema>): JsonSchema {
  const reached = new Set([body]);
  for (const schema of reached) {
    const { properties = {}, required = [], items, additionalProperties, anyOf = [] } = schema;
    for (const [key, field] of Object.entries(properties))
      if (!required.includes(key)) properties[key] = orNull(field as JsonSchema);
    for (const inner of [...Object.values(properties), ...anyOf, items, additionalProperties])
      if (typeof inner === 'object') reached.add(inner as JsonSchema);
    const named = schemas[componentName(schema)];
    if (named) reached.add(named);
  }
  return body;
}
