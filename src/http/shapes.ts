// The shapes of answers, for the OpenAPI document and its tests. `satisfies` ties each to the library's type.

import { z } from 'zod';
import { named, text, whole } from '../input/shapes.js';
import { issueShape, type Problem, type ProblemCode, STATUS_OF } from './problems.js';

export { named, text, whole };

export const problem = named(
  'Problem',
  z.object({
    type: z.literal('about:blank'),
    title: text,
    status: whole,
    code: z.enum(Object.keys(STATUS_OF) as ProblemCode[]),
    detail: text.describe('The cause and the cure.'),
    issues: z.array(issueShape),
  }) satisfies z.ZodType<Problem>,
);
