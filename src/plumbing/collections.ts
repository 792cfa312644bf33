export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? added(groups, key, [])).push(item);
  }
  return groups;
}

export function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  return map.get(key) ?? added(map, key, make());
}

/** Sets a key and gives its value. `map.get(key) ?? added(map, key, value)` is `getOrAdd` without the cost of a closure. */
export function added<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): Value {
  map.set(key, value);
  return value;
}

/**
 * Adds to a list that mostly holds one item, and gives the list to use from now on. On an empty array, V8's `push`
 * would allocate room for 17 items.
 */
export function appended<Item>(list: Item[], item: Item): Item[] {
  if (list.length === 0) return [item];
  list.push(item);
  return list;
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  const chunks: Item[][] = [];
  for (let start = 0; start < items.length; start += size) chunks.push(items.slice(start, start + size));
  return chunks;
}

/** Cuts a stream into lists of at most `size`. */
export async function* batchesOf<Item>(
  items: AsyncIterable<Item> | Iterable<Item>,
  size: number,
): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  for await (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Chunks that weigh at most `maxWeight`, apart from any single item that is heavier. */
export function chunksByWeight<Item>(
  items: readonly Item[],
  maxWeight: number,
  weightOf: (item: Item) => number,
): Item[][] {
  const chunks: Item[][] = [];
  let weight = Infinity;
  for (const item of items) {
    weight += weightOf(item);
    if (weight > maxWeight) {
      chunks.push([]);
      weight = weightOf(item);
    }
    chunks.at(-1)?.push(item);
  }
  return chunks;
}

/** Adds amounts to sums, and drops a sum that comes to zero. */
export function addAmounts<Key>(sums: Map<Key, number>, amounts: Iterable<readonly [Key, number]>): Map<Key, number> {
  for (const [key, amount] of amounts) {
    const total = (sums.get(key) ?? 0) + amount;
    if (total === 0) sums.delete(key);
    else sums.set(key, total);
  }
  return sums;
}
