import { chunksOf } from '../plumbing/collections.js';
import { LIST_SIZE } from './database.js';

/** Asks about a list of any length in parts that each fit one statement. */
export async function inParts<Item, Row>(
  items: readonly Item[],
  ask: (part: Item[]) => Promise<Row[]>,
): Promise<Row[]> {
  return (await Promise.all(chunksOf(items, LIST_SIZE).map(ask))).flat();
}
