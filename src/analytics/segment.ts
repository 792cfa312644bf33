// The form of a segment, from which its type, its check and its OpenAPI entry follow. A new kind of segment is a row of
// LEAVES and a function in selections.ts.

import { z } from 'zod';
import { expecting, nameField, strict, wholeNumber } from '../input/fields.js';
import { named } from '../input/shapes.js';
import { limits } from '../plumbing/limits.js';
import { type CheckedSegment, combined, inRoom, inSource, outside, withFigure, withTag } from './selections.js';
import { type Span, spanFields } from './span.js';

/** Some fields together with a span. */
function withSpan<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>> & Span, z.input<z.ZodObject<Shape>> & Span> {
  const hasOneSpan = ({ from, to, on }: Record<string, unknown>): boolean => (on ? !from && !to : Boolean(from && to));
  const error = 'needs either from and to, or on. Give one of the two, as "on": "2026-03".';
  return strict({ ...shape, ...spanFields }).refine(hasOneSpan, { error }) as never;
}

const bound = wholeNumber(1, limits.balance).optional();
const bounds = { atLeast: bound, atMost: bound };

function hasOrderedBounds({ atLeast = 1, atMost = Infinity }: { atLeast?: number; atMost?: number }): boolean {
  return atLeast <= atMost;
}
const REVERSED = { path: ['atMost'], error: 'is below atLeast. Swap them.' };

/** The kinds of segment that hold no other segment, by the key that tells them apart. */
const LEAVES = {
  /** Active in a program or event on at least so many days of the span (default 1), or on so many in a row. */
  active: withSpan({
    active: nameField,
    atLeast: wholeNumber(1, limits.counter).optional(),
    inARow: wholeNumber(1, limits.daysInARow).optional(),
  })
    .refine(({ atLeast, inARow }) => !(atLeast && inARow), {
      error: 'has both atLeast and inARow. Give each its own node, under "and".',
    })
    .transform((segment) => inSource(segment.active, 'active', segment, segment.atLeast, segment.inARow)),
  /** First ever active in the span. */
  firstSeen: withSpan({ firstSeen: nameField }).transform((segment) => inSource(segment.firstSeen, 'first', segment)),
  tag: strict({ tag: nameField }).transform(({ tag }) => withTag(tag)),
  /** In the room now. */
  online: strict({ online: nameField }).transform(({ online }) => inRoom(online)),
  /** Whose streak in a program, as `status` gives it, is from `atLeast` (default 1) to `atMost`. */
  streak: strict({ streak: nameField, ...bounds })
    .refine(hasOrderedBounds, REVERSED)
    .transform(({ streak, atLeast = 1, atMost = Infinity }) => withFigure(streak, { asset: null, atLeast, atMost })),
  /** The same for their balance of an asset. */
  balance: strict({ balance: nameField, asset: nameField, ...bounds })
    .refine(hasOrderedBounds, REVERSED)
    .transform(({ balance, asset, atLeast = 1, atMost = Infinity }) => withFigure(balance, { asset, atLeast, atMost })),
};

/** A set of users. */
export type Segment =
  | z.input<(typeof LEAVES)[keyof typeof LEAVES]>
  | { and: Segment[] }
  | { or: Segment[] }
  /** In an odd number of these. */
  | { xor: Segment[] }
  /** Known to the database and not in this. */
  | { not: Segment };

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const unchecked = z.custom<Segment>().meta({ $ref: '#/components/schemas/Segment' });
const part = unchecked.transform(checkKind);
const someSegments = expecting('a list of at least one segment');
const parts = z.array(part, someSegments).min(1, someSegments);

const KINDS: Record<string, z.ZodType<CheckedSegment>> = {
  ...LEAVES,
  and: strict({ and: parts }).transform(({ and }) => combined('and', and)),
  or: strict({ or: parts }).transform(({ or }) => combined('or', or)),
  xor: strict({ xor: parts }).transform(({ xor }) => combined('xor', xor)),
  not: strict({ not: part }).transform(({ not }) => outside(not)),
};

named(
  'Segment',
  z.union(Object.values(KINDS)).meta({
    description:
      'A set of users. `active` and `firstSeen` take `from` and `to`, or `on` a day, week or month. A day can be `today`, `yesterday` or `-7d`, and `on` also `this_week`, `last_week`, `this_month` or `last_month`.',
    example: { active: 'daily', on: '2026-03' },
  }),
);

/** Checks a segment as the kind that its key names. A union of all kinds could only say that none of them fits. */
function checkKind(segment: unknown, context: z.RefinementCtx): CheckedSegment {
  const [kind, other] = Object.keys(KINDS).filter((key) => isObject(segment) && key in segment);
  if (!kind) context.addIssue(`must be an object with one of the keys ${Object.keys(KINDS).join(', ')}.`);
  else if (other) context.addIssue(`has ${other} beside ${kind}. Give each its own node, under "and".`);
  else {
    const checked = (KINDS[kind] as z.ZodType<CheckedSegment>).safeParse(segment);
    if (checked.success) return checked.data;
    for (const issue of checked.error.issues) context.addIssue({ ...issue });
  }
  return z.NEVER;
}

/** Measures a segment level by level, so that `checkKind` never recurses into one that is too large. */
function checkSize(segment: unknown, context: z.RefinementCtx): void {
  const { segmentDepth, segmentNodes } = limits;
  let level = [segment];
  let nodes = 1;
  for (let depth = 1; depth <= segmentDepth && nodes <= segmentNodes && level.length > 0; depth++) {
    level = level.filter(isObject).flatMap((node) => Object.values(node).filter(isObject).flat());
    nodes += level.length;
  }
  if (nodes > segmentNodes) context.addIssue(`has more than ${segmentNodes} nodes. Use a tag, or fewer nodes.`);
  else if (level.length > 0) context.addIssue(`is more than ${segmentDepth} deep. Flatten it.`);
}

export const segmentField: z.ZodType<CheckedSegment, Segment> = unchecked.superRefine(checkSize).transform(checkKind);
