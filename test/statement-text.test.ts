import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { tableToInsertInto } from '../src/sql/citus/shards.js';
import { insertTexts } from '../src/sql/statement-text.js';
import { tables } from '../src/sql/tables.js';

const dialect = { literal: (text) => `'${text}'`, conflictClause: () => '' };

test('an insert keeps nothing of its table, which with partitions is made anew for each', async () => {
  const insert = () => {
    const table = tableToInsertInto(tables.tags, {});
    expect(insertTexts(dialect, table, [[1, 2, 3]])).toEqual([
      'INSERT INTO daybit_tags (slot,tag,partition_key) VALUES (1,2,3)',
    ]);
    return new WeakRef(table.columns);
  };
  const columns = insert();
  await setImmediate();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  expect(columns.deref()).toBeUndefined();
});
