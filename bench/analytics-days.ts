// Synthetic days of 100 million slots, which are written straight into the stored format.
import { randomFillSync } from 'node:crypto';
import { openDaybit } from '../dist/index.js';
import { writeWhole } from '../dist/sql/bitmaps.js';
import { setCounters } from '../dist/sql/counters.js';
import { sql } from '../dist/sql/database.js';
import { openDatabase } from '../dist/sql/open.js';
import { Bitmap, bytesOf } from '../dist/store/bitmap.js';
import { DAY_MS, TODAY } from './population.js';

const SLOTS = 100_000_000;
const SHARD_BYTES = 2 ** 17;
const CONTAINER_BYTES = 2 ** 13;
const ONES = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length);

const piecesOf = (bytes, size) =>
  Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );

/** The portable roaring format, for a shard whose containers are all dense. Adding its users one by one would take minutes. */
function denseShard(bits) {
  const containers = piecesOf(bits, CONTAINER_BYTES);
  const header = Buffer.alloc(8 + 8 * containers.length);
  header.writeUInt32LE(12_346, 0);
  header.writeUInt32LE(containers.length, 4);
  for (const [index, container] of containers.entries()) {
    let users = 0;
    for (let at = 0; at < container.length; at++) users += ONES[container[at]];
    header.writeUInt32LE(index + (users - 1) * 65_536, 8 + 4 * index);
    header.writeUInt32LE(header.length + index * CONTAINER_BYTES, 8 + 4 * containers.length + 4 * index);
  }
  return Buffer.concat([header, bits], header.length + containers.length * CONTAINER_BYTES);
}

/** A day as one key of the recipe, and as Daybit's shards. The order of bits in a byte changes no count. */
export const densities = {
  '25%'() {
    const [one, other] = [0, 1].map(() => randomFillSync(new Uint32Array(SLOTS / 32)));
    const bits = Buffer.from(one.map((word, index) => word & other[index]).buffer);
    return { bits, shards: piecesOf(bits, SHARD_BYTES).map(denseShard) };
  },
  '0.1%'() {
    const bits = Buffer.alloc(SLOTS / 8);
    const shards = piecesOf(bits, SHARD_BYTES).map(() => new Bitmap());
    for (const slot of randomFillSync(new Uint32Array(SLOTS / 1000)).map((random) => random % SLOTS)) {
      bits[slot >> 3] |= 1 << (slot & 7);
      shards[slot >> 20].add(slot % 2 ** 20);
    }
    return { bits, shards: shards.map(bytesOf) };
  },
};

/** `days` go back from today. */
export async function store({ database }, days, event = 'login') {
  const daybit = await openDaybit({ database, now: () => new Date(TODAY * DAY_MS) });
  await daybit.importEvents(event, []);
  const db = await openDatabase(database);
  const [{ id: source }] = await db.all(sql`SELECT id FROM daybit_names WHERE name = ${event}`);
  const slots = Math.min(SLOTS, days[0].shards.length * 2 ** 20);
  await db.transaction(async (tx) => setCounters(tx, { slots, tick: 1 }));
  for (const [back, { shards }] of days.entries()) {
    const rows = shards.map((bytes, shard) => ({ source, kind: 'active', day: TODAY - back, shard, bytes }));
    await db.transaction(async (tx) => writeWhole(tx, 1, rows));
  }
  await db.close();
  // This makes the same unions as a worker does, and says when it is done.
  await daybit.archive();
  await daybit.close();
}
