// Two sets of changes to the same rules, or to the same draft, joined into one.

type Box = { id: string };

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const isTable = (value: unknown): value is object => isObject(value) && !Array.isArray(value);
const isBoxes = (value: unknown): value is Box[] => Array.isArray(value) && value.every((item) => isTable(item));

/** A map, since a pool or an asset can be called `constructor`. What is undefined counts as absent. */
function fieldsOf(value: object): Map<string, unknown> {
  return new Map(Object.entries(value).filter(([, field]) => field !== undefined));
}

/** Whether they are the same as JSON, whatever the order of their keys. */
export function isSame(one: unknown, other: unknown): boolean {
  if (one === other || !isObject(one) || !isObject(other)) return one === other;
  const [ones, others] = [fieldsOf(one), fieldsOf(other)];
  return ones.size === others.size && [...ones].every(([key, field]) => isSame(field, others.get(key)));
}

function mergedTables(base: object, mine: object, theirs: object): object {
  const [was, my, their] = [fieldsOf(base), fieldsOf(mine), fieldsOf(theirs)];
  const keys = [...new Set([...their.keys(), ...my.keys()])];
  const entries = keys.map((key) => [key, merged(was.get(key), my.get(key), their.get(key))]);
  return Object.fromEntries(entries.filter(([, field]) => field !== undefined));
}

/** A box is taken whole from one side, since half of one rule and half of another would be what nobody meant. */
function mergedBoxes(base: Box[], mine: Box[], theirs: Box[]): Box[] {
  const byId = (boxes: Box[]): Map<string, Box> => new Map(boxes.map((box) => [box.id, box]));
  const [was, my, their] = [byId(base), byId(mine), byId(theirs)];
  return [
    ...mine.flatMap((box) => (isSame(box, was.get(box.id)) ? (their.get(box.id) ?? []) : box)),
    ...theirs.filter(({ id }) => !was.has(id) && !my.has(id)),
  ];
}

/** `theirs`, with the changes that lead from `base` to `mine`. Where both changed one field or box, mine stands. */
export function merged<Value>(base: Value, mine: Value, theirs: Value): Value {
  if (isSame(base, mine)) return theirs;
  if (isBoxes(base) && isBoxes(mine) && isBoxes(theirs)) return mergedBoxes(base, mine, theirs) as Value;
  if (isTable(base) && isTable(mine) && isTable(theirs)) return mergedTables(base, mine, theirs) as Value;
  return mine;
}
