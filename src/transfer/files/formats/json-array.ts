// A JSON document whose rows are the items of one array, at its top or inside objects. It is read as a stream.
import { JSONParser } from '@streamparser/json';
import { DaybitError, invalid, messageOf, printable, quote } from '../../../plumbing/errors.js';
import { limits } from '../../../plumbing/limits.js';
import { type Row, type Table, withSample } from '../table.js';
import { jsonColumns } from './json.js';

const refusal = (cause: string): DaybitError => invalid(`Nothing was imported, because the JSON ${cause}`);

async function* itemsOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<unknown[]> {
  // With a separator, the parser reads on after the document, and so reports what follows it.
  const parser = new JSONParser({ separator: '' });
  let items: unknown[] = [];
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
    items.push(parent.pop());
    count++;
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

export async function jsonArrayTable(chunks: AsyncIterable<Uint8Array>): Promise<Table> {
  const { sample, all } = await withSample(itemsOf(chunks));
  if (sample.length === 0) throw invalid('The JSON array is empty. Give one with an object for each row.');
  const { header, rowOf, ...columns } = jsonColumns(sample);
  if (header.cells.length === 0)
    throw refusal('array has no objects. Give items such as {"user": "mei", "date": "…"}.');
  async function* rows(): AsyncGenerator<Row[]> {
    let count = 0;
    for await (const items of all) yield items.map((item) => rowOf(++count, item));
  }
  return {
    understood: { format: 'JSON array' },
    unit: 'item',
    isTyped: true,
    ...columns,
    sample: [header, ...sample.map((item, index) => rowOf(index + 1, item))],
    rows: rows(),
  };
}
