// A JSON document whose rows are the items of one array, at its top or inside objects. It is read as a stream.
import { JSONParser } from '@streamparser/json';
import { DaybitError, invalid, messageOf, printable, quote } from '../../../plumbing/errors.js';
import { limits } from '../../../plumbing/limits.js';
import type { JsonItem } from './json.js';

const refusal = (cause: string): DaybitError => invalid(`Nothing was imported, because the JSON ${cause}`);

export async function* itemsOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<JsonItem[]> {
  // With a separator, the parser reads on after the document, and so reports what follows it.
  const parser = new JSONParser({ separator: '' });
  let items: JsonItem[] = [];
  let list: { array: unknown[]; name: string } | undefined;
  let [count, bytesInItem, documents, hasList] = [0, 0, 0, false];

  parser.onValue = ({ value, parent, stack }) => {
    if (stack.length > limits.importJsonDepth) throw refusal(`is nested more than ${limits.importJsonDepth} deep.`);
    if (stack.length === 0) documents++;
    hasList ||= Array.isArray(value);
    if (!Array.isArray(parent) || stack.some((level) => Array.isArray(level.value))) return;
    const name = parent === list?.array ? list.name : stack.flatMap(({ key }) => key ?? []).join('.');
    // Beside the rows, an object may have lists of other things, such as the names of columns.
    if (parent !== list?.array && name !== '' && typeof value !== 'object') return;
    list ??= { array: parent, name };
    if (list.name !== name)
      throw refusal(`has the lists ${quote(list.name)} and ${quote(name)}. Give one alone, as jq '.NAME' prints it.`);
    // Taking the item out of the parser's array keeps the document from growing in memory.
    items.push({ line: ++count, value: parent.pop() });
    bytesInItem = 0;
  };

  try {
    for await (const chunk of chunks) {
      if (bytesInItem > limits.importRowBytes) throw refusal(`has an item ${count + 1} that is longer than 1 MiB.`);
      bytesInItem += chunk.length;
      parser.write(chunk);
      yield items;
      items = [];
    }
    parser.end();
  } catch (error) {
    if (error instanceof DaybitError) throw error;
    throw refusal(`is broken or cut short after item ${count}: ${printable(messageOf(error).slice(0, 200))}`);
  }
  if (!hasList || (documents > 1 && list?.name !== ''))
    throw refusal('is not one list of objects. Give an array, or an object on each line, as jq -c prints them.');
}
