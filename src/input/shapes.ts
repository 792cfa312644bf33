// The pieces from which the shapes of results are built. A shape gives a result its type and its OpenAPI entry.

import { z } from 'zod';
import { userField } from './fields.js';

/** The shapes that have a name in the OpenAPI document. */
export const components = new Map<string, z.ZodType>([['UserId', userField]]);

export function named<Shape extends z.ZodType>(name: string, shape: Shape): Shape {
  components.set(name, shape);
  return shape;
}

/** `z.object`, but its type keeps the fields' doc comments, so that users see them in their editors. */
export const object: <Fields extends z.ZodRawShape>(fields: Fields) => z.ZodObject<Fields> = z.object;

export const text = z.string();
export const whole = z.int();
export const flag = z.boolean();
export const dayText = z.string().meta({ example: '2026-03-04' });
export const instantText = z.string().meta({ format: 'date-time' });
export const amounts = z.record(text, whole).meta({ example: { points: 10 } });
export const nextCursor = text.nullable().describe('Null on the last page.');
